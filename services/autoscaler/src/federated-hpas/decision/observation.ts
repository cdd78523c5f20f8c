// What the members have said about one autoscaler's target. Figures are in thousandths, as in Kubernetes' autoscaler.
import type { MetricSource } from '@flotilla/kinds/federated-hpa';
import type { StringMap } from '@flotilla/kube';
import { MILLI, parseQuantity, type Quantity, type ResourceList } from '@flotilla/kube/resources';

/** As much of a pod as an autoscaler needs. Two pods of one name, in two clusters, are two objects. */
export interface Pod {
  readonly name: string;
  readonly labels?: StringMap;
  readonly phase?: string;
  readonly isTerminating: boolean;
  readonly startedAt?: number;
  readonly readiness?: { readonly isReady: boolean; readonly since: number };
  /** Its containers and sidecars. */
  readonly containers: readonly { readonly name: string; readonly requests?: ResourceList }[];
  /** Those of the pod as a whole, which take the place of its containers'. */
  readonly requests?: ResourceList;
}

export interface Sample {
  readonly value: number;
  /** When the span that it was measured over began. */
  readonly since?: number;
}

/** Why, by cluster. */
export type Unread = ReadonlyMap<string, string>;

export interface Reading {
  readonly source: MetricSource;
  /** Of a metric that each pod has. */
  readonly samples: ReadonlyMap<Pod, Sample>;
  /** Of any other, if some cluster has it. */
  readonly value?: number;
  /** The clusters that have answered, by whether they had a value. */
  readonly answers?: ReadonlyMap<string, boolean>;
}

export interface Observation {
  readonly pods: readonly Pod[];
  /** The sum of the copies' `spec.replicas`. */
  readonly placedPods: number;
  /** The share of the clusters whose pods could not be listed. */
  readonly unseenPods: number;
  /** The sum of the copies' `status.replicas`. */
  readonly runningReplicas: number;
  /** The pods that one of the template's replicas stands for: 1 if it is divided, and one in each cluster if duplicated. */
  readonly podsPerReplica: number;
  /** Why the scheduler has not placed the template's count, if it has refused to. */
  readonly refusal?: string;
  readonly readings: readonly Reading[];
  readonly unread: Unread;
}

export const thousandthsOf = (quantity: Quantity): number => Number((parseQuantity(quantity) + MILLI - 1n) / MILLI);

export const sumOf = (figures: readonly number[]): number => figures.reduce((sum, one) => sum + one, 0);

export const isLive = ({ isTerminating, phase }: Pod): boolean => !isTerminating && phase !== 'Failed';

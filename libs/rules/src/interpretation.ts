import type { JsonObject } from '@flotilla/base/json';
import type { Binding, ClusterReport, Dependency, ReplicaRequirements } from '@flotilla/kinds/binding';
import type { Operation } from '@flotilla/kinds/customization';
import type { KubeObject, ObjectType } from '@flotilla/kube';

/** The questions that give a kind its meaning. */
export interface Interpretation {
  /** How many replicas a template asks for, and what each needs. `scaledToZero` tells a 0 from a kind that has none. */
  InterpretReplica(object: KubeObject): {
    replicas: number;
    requirements?: ReplicaRequirements;
    scaledToZero?: boolean;
  };
  /** The same for each part of a kind that has several pod templates. */
  InterpretComponent(object: KubeObject): Binding['spec']['components'];
  /** The objects that it cannot run without. */
  InterpretDependency(object: KubeObject): readonly Dependency[];
  /** The manifest with one cluster's share. */
  ReviseReplica(object: KubeObject, replicas: number): KubeObject;
  /** The manifest with the fields that the member's copy must keep. */
  Retain(object: KubeObject, observed: KubeObject): KubeObject;
  /** The part of a copy's status that is reported back. */
  InterpretStatus(object: KubeObject): JsonObject | undefined;
  InterpretHealth(object: KubeObject): boolean;
  /** The template's status, given what each cluster reports. */
  AggregateStatus(object: KubeObject, reports: readonly ClusterReport[]): JsonObject | undefined;
}

/** An interpreter that may run elsewhere. */
export type Interpreter = {
  readonly [Name in Operation]: (
    ...input: Parameters<Interpretation[Name]>
  ) => Promise<ReturnType<Interpretation[Name]>>;
} & {
  /** Those for which the kind has a script, a webhook or a bundled rule. */
  readonly definedOperations: (type: ObjectType) => Promise<readonly Operation[]>;
};

/** A script or a webhook has changed. */
export interface RuleChange {
  readonly concerns: (type: ObjectType) => boolean;
}

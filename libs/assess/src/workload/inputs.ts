import type { Binding, RejectionCode } from '@flotilla/kinds/binding';
import type { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import type { Exclusions } from '@flotilla/kinds/template';
import type { Work } from '@flotilla/kinds/work';
import type { KubeObject, ObjectReference } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Amounts } from '@flotilla/kube/resources';
import type { MemberReplicas } from '@flotilla/rules/status';
import type { ClusterAssessment } from '../cluster.ts';
import type { NearMiss } from '../near-miss.ts';

/** What is the same for every workload. */
export interface Fleet {
  /** By name. */
  readonly clusters: ReadonlyMap<string, ClusterAssessment>;
  readonly servicesDown: readonly string[];
  readonly exclusions: Exclusions;
  /** Only for ages. No state depends on it. */
  readonly now: number;
}

/** An object that a workload's pods refer to. */
export interface PodDependency {
  readonly object: ObjectReference;
  /** It is on the control plane. */
  readonly exists: boolean;
  readonly sentTo: readonly string[];
  /** Each member is asked whether it has this one, so nothing need be guessed. */
  readonly isChecked?: boolean;
}

export interface PolicyNearMiss extends NearMiss {
  readonly policy: ObjectReference;
}

/** Each of these is a lookup in a cache, so a list can afford them for every workload. */
interface StoredObjects {
  readonly workload: ObjectReference;
  readonly fleet: Fleet;
  readonly kind?: Kind;
  readonly template?: KubeObject;
  /** The policy that is entitled to the template, whether or not it has claimed it yet. */
  readonly policy?: Policy;
  /** What is entitled to a Service ahead of any policy. `policy` is then the one that it amounts to. */
  readonly multiClusterService?: MultiClusterService;
  readonly binding?: Binding;
  /** The template as the binding delivers it. */
  readonly snapshot?: KubeObject;
  readonly works: readonly Work[];
  /** What its namespace is charged, if that has a quota. */
  readonly quotaUse?: Amounts;
}

/** Each of these takes a search or a call. An assessment without them is less exact. */
interface Details {
  /** Other objects that the caller may have meant, if there is no template. */
  readonly namesakes?: readonly ObjectReference[];
  /** Why the detector leaves the template alone, if its exclusions are other than the fleet's. */
  readonly exclusion?: string;
  /** The policy that comes closest to selecting it. */
  readonly nearMiss?: PolicyNearMiss;
  /** By cluster, the scheduler's filters that it fails. */
  readonly rejections?: ReadonlyMap<string, readonly RejectionCode[]>;
  /** The clusters whose Works are not what the override policies now make of the template. */
  readonly outdated?: readonly string[];
  readonly dependencies?: readonly PodDependency[];
  /** What its copies are scaled to, if its replicas are to follow that. */
  readonly memberReplicas?: MemberReplicas;
  /** Why a Namespace cannot be rendered. It has no binding to record that on. */
  readonly namespaceRenderFault?: string;
}

export type WorkloadInputs = StoredObjects & Details;

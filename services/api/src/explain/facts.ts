import type { Binding, Cluster, KubeObject, ObjectReference, Policy, Work } from '@flotilla/model';
import type { wire } from '@flotilla/rpc';
import type { Explanation } from './explanation.ts';

/** All that is known of one workload. What the caller may not see is already left out. */
export interface Facts {
  readonly workload: ObjectReference;
  readonly template?: KubeObject;
  /** Other objects that the caller may have meant. */
  readonly namesakes: readonly ObjectReference[];
  /** The detector's word, unless it is down. */
  readonly match?: wire.MatchResponse;
  readonly policies: Explanation['policies'];
  readonly holder?: Policy;
  readonly binding?: Binding;
  /** The template as the binding delivers it. */
  readonly delivered?: KubeObject;
  /** The scheduler's word, unless it is down. */
  readonly verdicts: readonly wire.ClusterVerdict[];
  readonly clusters: readonly Cluster[];
  readonly works: readonly Work[];
  /** What its pods refer to, with whether that is on the control plane, and the clusters that it is sent to. */
  readonly needs: readonly {
    readonly object: ObjectReference;
    readonly exists: boolean;
    readonly sentTo: readonly string[];
  }[];
  readonly servicesDown: readonly string[];
}

import type { Binding } from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import type { Work } from '@flotilla/kinds/work';
import type { KubeObject, ObjectReference } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { wire } from '@flotilla/rpc';
import type { Explanation } from './explanation.ts';

/** All that is known of one workload. What the caller may not see is already left out. */
export interface Facts {
  readonly workload: ObjectReference;
  readonly kind: Kind;
  readonly template?: KubeObject;
  /** Other objects that the caller may have meant. */
  readonly namesakes: readonly ObjectReference[];
  /** The detector's word, unless it is down. */
  readonly match?: wire.MatchResponse;
  readonly policies: Explanation['policies'];
  readonly overrides: Explanation['overrides'];
  /** For a Namespace, which needs no policy. */
  readonly asNamespace?: { readonly whyNotEverywhere?: string; readonly renderFault?: string };
  readonly holder?: Policy;
  readonly binding?: Binding;
  /** The template as the binding delivers it. */
  readonly delivered?: KubeObject;
  /** The scheduler's word, unless it is down. */
  readonly verdicts: readonly wire.ClusterVerdict[];
  readonly clusters: readonly Cluster[];
  readonly works: readonly Work[];
  /** The clusters whose Works are not what the override policies now make of it. */
  readonly outdated: readonly string[];
  /** What its pods refer to, with whether that is on the control plane, and the clusters that it is sent to. */
  readonly needs: readonly {
    readonly object: ObjectReference;
    readonly exists: boolean;
    readonly sentTo: readonly string[];
  }[];
  readonly servicesDown: readonly string[];
}

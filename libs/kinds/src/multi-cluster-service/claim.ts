// A MultiClusterService holds its Service as a policy would, and outranks every policy.
import { own } from '@flotilla/base/json';
import { keyOf, type KubeObject, withMarks } from '@flotilla/kube';
import { marksNaming } from '../endpoint-slice/index.ts';
import { withPlacementDefaults } from '../placement/index.ts';
import { BINDING_MANAGER, type Policy, withClaim } from '../propagation-policy/index.ts';
import { CLAIMED_ELSEWHERE } from '../template/index.ts';
import { clustersNamedBy, MCS_ID, MultiClusterService } from './kind.ts';

/** Whether this Service, or its binding, is marked so. */
export const heldByService = ({ metadata: { labels } }: KubeObject): boolean =>
  [CLAIMED_ELSEWHERE, BINDING_MANAGER].some((key) => own(labels, key) === MultiClusterService.kind);

/** The Service or its binding, with these marks in place of any policy's. */
export const withServiceClaim = <T extends KubeObject>(object: T, { metadata }: MultiClusterService): T =>
  withMarks(withClaim(object, undefined), {
    labels: {
      [object.kind === 'Service' ? CLAIMED_ELSEWHERE : BINDING_MANAGER]: MultiClusterService.kind,
      [MCS_ID]: own(metadata.labels, MCS_ID) ?? '',
    },
    annotations: marksNaming('MultiClusterService', keyOf(metadata)),
  });

/**
 * The policy that it amounts to. Every taint is tolerated: the pods that are still on a tainted cluster need the
 * Service, and its slices there would go with it.
 */
export function policyFor(mcs: MultiClusterService, fleet: readonly string[]): Policy {
  const { apiVersion, kind, metadata } = mcs;
  const { namespace, name } = metadata;
  const named = [clustersNamedBy(mcs, 'Provider') ?? fleet, clustersNamedBy(mcs, 'Consumer') ?? fleet];
  const placement = {
    clusterAffinity: { clusterNames: [...new Set(named.flat())].sort() },
    clusterTolerations: [{ operator: 'Exists' as const }],
  };
  const resourceSelectors = [{ apiVersion: 'v1', kind: 'Service', namespace, name }];
  return {
    apiVersion,
    kind,
    metadata: { namespace, name },
    spec: { resourceSelectors, placement: withPlacementDefaults(placement), conflictResolution: 'Overwrite' },
  };
}

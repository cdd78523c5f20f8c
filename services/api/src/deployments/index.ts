import { objectAt } from '@flotilla/base/json';
import { type KubeObject, type LabelSelector, parseLabelSelector, revisionOf, uidOf } from '@flotilla/kube';
import type { ResourceRequest } from '@flotilla/kube-server';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import type { Ports, StorageCaps } from '@flotilla/runtime';
import type { Operation } from '@flotilla/store';
import { replicaSetsOf } from './replica-sets.ts';
import { changesPods, recordRevision } from './revisions.ts';

/** The same however the selector is written. */
function selectorKeyOf(
  namespace: string | undefined,
  { matchLabels = {}, matchExpressions = [] }: LabelSelector = {},
): string {
  const terms = [
    ...Object.entries(matchLabels).map(([key, value]) => [key, 'In', value]),
    ...matchExpressions.map(({ key, operator, values = [] }) => [key, operator, ...values.toSorted()]),
  ];
  return [namespace, ...terms.map(String).sort()].join(' ');
}

/** Keeps Deployments' histories, and shows them as ReplicaSets to a list that has a Deployment's own selector. */
export function openDeploymentHistory({ cache, tasks }: Ports<'cache' | 'tasks'>, storageCaps: StorageCaps) {
  const recordsByOwner = cache
    .view(builtIn.ControllerRevision)
    .index(({ metadata }) => metadata.ownerReferences?.map(({ uid }) => uid) ?? []);
  const bySelector = cache
    .view(builtIn.Deployment)
    .indexBySpec((one) => [selectorKeyOf(one.metadata.namespace, objectAt(one, 'spec', 'selector'))]);
  const recordsOf = (deployment: KubeObject) =>
    recordsByOwner
      .get(uidOf(deployment))
      .filter(({ metadata }) => metadata.namespace === deployment.metadata.namespace);

  return {
    async alongWith(this: void, kind: Kind, draft: KubeObject, stored: KubeObject): Promise<Operation[]> {
      if (kind !== builtIn.Deployment || !changesPods(stored, draft)) return [];
      await cache.reached(revisionOf(stored), tasks.signal);
      const records = recordsOf(stored);
      // An edit that does not grow always passes, so in a full namespace it must not lengthen the history either.
      const most = storageCaps.isFull(stored.metadata.namespace ?? '') ? Math.max(records.length, 1) : undefined;
      return recordRevision(stored, draft, records, most);
    },
    async alsoListed(this: void, { kind, namespace, query }: ResourceRequest): Promise<KubeObject[]> {
      const selector = query.get('labelSelector');
      if (kind !== builtIn.ReplicaSet || !namespace || !selector || query.get('fieldSelector')) return [];
      await cache.sync(tasks.signal);
      return bySelector
        .get(selectorKeyOf(namespace, parseLabelSelector(selector)))
        .flatMap((deployment) => replicaSetsOf(deployment, recordsOf(deployment)));
    },
  };
}

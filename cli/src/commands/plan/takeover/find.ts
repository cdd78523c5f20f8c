// Looks on the members for the objects that new copies would meet there.
import { FlotillaError, groupBy } from '@flotilla/base';
import { numberAt } from '@flotilla/base/json';
import type { Cluster } from '@flotilla/kinds/cluster';
import { targetIdentityOf } from '@flotilla/kinds/federated-hpa';
import { identify, isConditionTrue, type KubeObject, referenceTo, uidOf } from '@flotilla/kube';
import { builtIn, IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import type { Api } from '../../../client/api.ts';
import { inParallel } from '../../../client/in-parallel.ts';
import { listOn, type Member, memberOf } from '../../../client/member.ts';
import { readNamed, type Wanted } from '../../../client/named-objects.ts';
import type { Sandbox } from '../../../server/sandbox/index.ts';
import type { Arrival } from './arrivals.ts';
import { type Encounter, encounterOf, unread } from './outcome.ts';

/** The identities of what autoscalers target. Where they cannot be read, the plan counts the pods as stopping. */
async function autoscaledIn(member: Member, objects: readonly KubeObject[]): Promise<Set<string>> {
  const namespaces = [...new Set(objects.map(({ metadata }) => metadata.namespace))];
  const lists = await inParallel(namespaces, (namespace) =>
    listOn(member, builtIn.HorizontalPodAutoscaler, namespace),
  ).catch((error: unknown) => {
    if (!(error instanceof FlotillaError)) throw error;
    return [];
  });
  return new Set(lists.flat().map(targetIdentityOf));
}

async function encountersOn(member: Member, sandbox: Sandbox, arrivals: readonly Arrival[]) {
  const wanted: Wanted[] = [];
  for (const { manifest } of arrivals) {
    wanted.push({ ...(await sandbox.api.typeOf(manifest)), ...referenceTo(manifest) });
  }
  const readings = await readNamed(member, wanted);
  const rescaled = arrivals.flatMap(({ manifest, replicas }) => {
    const live = readings.get(identify(manifest));
    return live && !(live instanceof FlotillaError) && numberAt(live, 'spec', 'replicas') !== replicas ? live : [];
  });
  const autoscaled = await autoscaledIn(member, rescaled);
  const identity = sandbox.list(builtIn.Namespace).find(({ metadata }) => metadata.name === IDENTITY_NAMESPACE);
  const controlPlane = identity && uidOf(identity);
  return arrivals.map((arrival) => {
    const live = readings.get(identify(arrival.manifest));
    if (live instanceof FlotillaError) return unread(arrival, live.message);
    return live && encounterOf(arrival, live, { controlPlane, isAutoscaled: autoscaled.has(identify(live)) });
  });
}

/** By the key of the Work. `joined` is the clusters as the live control plane has them. */
export async function findExisting(
  live: Api,
  sandbox: Sandbox,
  joined: readonly Cluster[],
  all: readonly Arrival[],
): Promise<Map<string, Encounter>> {
  const found = new Map<string, Encounter>();
  const asking = [...groupBy(all, ({ cluster }) => cluster)].map(async ([name, arrivals]) => {
    const cluster = joined.find(({ metadata }) => metadata.name === name);
    const encounters =
      cluster && isConditionTrue(cluster, 'Ready')
        ? await encountersOn(memberOf(live, name), sandbox, arrivals)
        : arrivals.map((one) => unread(one, cluster ? 'it is not Ready' : 'it has not joined yet'));
    for (const [index, { workKey }] of arrivals.entries()) if (encounters[index]) found.set(workKey, encounters[index]);
  });
  await Promise.all(asking);
  return found;
}

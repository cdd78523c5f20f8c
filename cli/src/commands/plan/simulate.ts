// Carries a change out on a copy of the control plane, and says what came of it.
import { FlotillaError, ignoring } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import { groupKindOf, identify, identityOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import type { Api } from '../../client/api.ts';
import { type Sandbox, withSandbox } from '../../server/sandbox/index.ts';
import { affectedUntilNow } from '../apply/awaited.ts';
import type { Manifest } from '../apply/manifest.ts';
import { inApplyOrder } from '../apply/order.ts';
import { sendManifest } from '../apply/send.ts';
import { targetFor } from '../apply/target.ts';
import { notesOnAutoscalers } from './autoscalers.ts';
import { changesBetween, type WorkloadChange } from './diff.ts';
import { failClusters } from './failure.ts';
import { findingsFor } from './findings.ts';
import { fleetStateOf } from './fleet-state.ts';
import { notesOnMemberChanges } from './member-changes.ts';
import { checkIsNamespaced, namespacesOf } from './namespaces.ts';
import { type Plan, planOf } from './print.ts';
import { NOTHING_STORED, storedObjectsOf } from './stored-objects.ts';
import { notesOnRemedies } from './remedies.ts';
import { notesOnSyncedReplicas } from './synced-replicas.ts';
import { arrivalsBetween } from './takeover/arrivals.ts';
import { findExisting } from './takeover/find.ts';
import { notesOnWindows } from './timing.ts';

interface Scenario {
  readonly manifests: readonly Manifest[];
  /** Taken as already applied. */
  readonly base?: readonly Manifest[];
  /** That of `-n`. */
  readonly namespace?: string;
  /** The clusters that are to fail. */
  readonly failed?: readonly string[];
}

/** One by one, as `apply` would. Offline, a namespace that the files do not create is taken to exist. */
async function applyAll(
  sandbox: Sandbox,
  manifests: readonly Manifest[],
  namespace: string | undefined,
  isOffline: boolean,
) {
  const { api } = sandbox;
  const [applied, earlier, refusals]: [KubeObject[], ObjectReference[][], string[]] = [[], [], []];
  const target = await targetFor(api, manifests, namespace);
  for (const manifest of inApplyOrder(manifests, target)) {
    const { object } = manifest;
    const name = object.metadata.namespace ?? namespace;
    if (isOffline && name && !target.newNamespaces.has(name)) {
      await api.ensure(builtIn.Namespace, { metadata: { name } }).catch(ignoring('Invalid'));
    }
    earlier.push(await affectedUntilNow(api, object, target.defaultNamespace));
    const sent = await sendManifest(api, manifest, { namespace });
    await sandbox.settle();
    if ('refusal' in sent) refusals.push(sent.refusal);
    else applied.push(sent.object);
    if ('object' in sent && groupKindOf(object) === groupKindOf(Cluster)) {
      // What a cluster that has joined says of itself comes before what a file says.
      const isDescribed = isOffline || sent.outcome === 'created';
      const status = isDescribed ? admit(Cluster, object).object.status : undefined;
      await sandbox.reportClusterStatus(object.metadata.name, status);
    }
  }
  if (refusals.length > 0) throw new FlotillaError('Invalid', refusals.join('\nerror: '));
  return { applied, earlier: earlier.flat() };
}

/** With no `live` control plane, it starts from nothing and reads no member. */
export async function simulate(
  live: Api | undefined,
  { manifests, base = [], namespace, failed = [] }: Scenario,
): Promise<Plan> {
  // A failure moves every namespace's workloads, and they compete for room.
  const enough = live && failed.length === 0 ? namespacesOf(manifests, namespace ?? live.namespace) : [];
  const stored = live ? await storedObjectsOf(live, enough) : NOTHING_STORED;
  return withSandbox(stored, live?.namespace, async (sandbox) => {
    const joined = sandbox.list(Cluster);
    const { applied: ofBase } = await applyAll(sandbox, base, namespace, !live);
    const before = fleetStateOf(sandbox);
    const { applied, earlier } = await applyAll(sandbox, manifests, namespace, !live);
    if (stored.isPartial) checkIsNamespaced(applied);
    const { named, problems, notes } = await findingsFor(sandbox, applied, earlier, fleetStateOf(sandbox));
    const ofFailure = failed.length > 0 ? await failClusters(sandbox, failed) : [];
    const rolloutPolicies = sandbox.rolloutPolicies();
    const after = fleetStateOf(sandbox);
    const existing =
      live && (await findExisting(live, sandbox, joined, arrivalsBetween(before, after, stored.delivered)));
    const changes = changesBetween(before, after, { named, problems, failed, rolloutPolicies, existing });
    const inFiles = new Set([...ofBase, ...applied].map(identify));
    const isImplicitNamespace = ({ workload }: WorkloadChange) =>
      !live && workload.kind === 'Namespace' && !inFiles.has(identityOf(workload));
    const unlimited = sandbox.unlimitedClusters().join(', ');
    return planOf(
      changes.filter((change) => !isImplicitNamespace(change)),
      [
        ...stored.notes,
        ...(unlimited
          ? [`With no status.resourceSummary to go by, these are taken to have room for anything: ${unlimited}.`]
          : []),
        ...notes,
        ...notesOnMemberChanges(before, after),
        ...notesOnAutoscalers(sandbox, applied, after),
        ...notesOnRemedies(sandbox, applied),
        ...(live ? await notesOnSyncedReplicas(live, sandbox, before, after) : []),
        ...notesOnWindows(changes, sandbox.list(Cluster), sandbox.maintenanceWindows(), Date.now()),
        ...ofFailure,
      ],
    );
  });
}

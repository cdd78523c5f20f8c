import { FlotillaError, ignoring } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import { groupKindOf, identify, identityOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { Api } from '../../client/api.ts';
import { hasKubeconfig } from '../../client/kubeconfig.ts';
import type { WorkloadOptions } from '../../client/workload.ts';
import { type Sandbox, withSandbox } from '../../server/sandbox/sandbox.ts';
import { type OutputOptions, print } from '../../terminal/output.ts';
import { affectedUntilNow } from '../apply/awaited.ts';
import { type Manifest, readManifests } from '../apply/manifest.ts';
import { sendManifest } from '../apply/send.ts';
import { failClusters } from './failure.ts';
import { leftBehind } from './left-behind.ts';
import { emptyState, liveState } from './live-state.ts';
import { changesBetween, type WorkloadChange } from './outcome.ts';
import { pictureOf } from './picture.ts';
import { planOf, sectionsOf } from './print.ts';

const CANNOT_BE_PLACED = 3;

interface PlanOptions extends WorkloadOptions, OutputOptions {
  readonly filename?: readonly string[];
  readonly base?: readonly string[];
  readonly recursive?: boolean;
  readonly offline?: boolean;
  readonly withoutCluster?: readonly string[];
}

/** One by one, as `apply` would. Offline, every namespace is taken to exist. */
async function applyAll(
  { api, runtime, members }: Sandbox,
  manifests: readonly Manifest[],
  namespace: string | undefined,
  isOffline: boolean,
) {
  const [applied, earlier, refusals]: [KubeObject[], ObjectReference[][], string[]] = [[], [], []];
  for (const manifest of manifests) {
    const { object } = manifest;
    const name = object.metadata.namespace ?? namespace;
    if (isOffline && name) await api.ensure(builtIn.Namespace, { metadata: { name } }).catch(ignoring('Invalid'));
    earlier.push(await affectedUntilNow(api, object, namespace ?? api.namespace));
    const sent = await sendManifest(api, manifest, { namespace });
    await runtime.settle();
    if ('refusal' in sent) refusals.push(sent.refusal);
    else applied.push(sent.object);
    if ('object' in sent && groupKindOf(object) === groupKindOf(Cluster)) {
      // What a cluster that has joined says of itself comes before what a file says.
      const isDescribed = isOffline || sent.outcome === 'created';
      await members.describe(object.metadata.name, isDescribed ? admit(Cluster, object).object.status : undefined);
      await runtime.settle();
    }
  }
  if (refusals.length > 0) throw new FlotillaError('Invalid', refusals.join('\nerror: '));
  return { applied, earlier: earlier.flat() };
}

export async function plan(options: PlanOptions): Promise<void> {
  const { filename, base, withoutCluster: failed = [] } = options;
  if (!filename && failed.length === 0) throw new FlotillaError('BadRequest', 'give -f, or --without-cluster, or both');
  const [baseManifests, manifests] = [
    base ? await readManifests(base, options) : [],
    filename ? await readManifests(filename, options) : [],
  ];
  const isAsked = options.offline === true || base !== undefined;
  const live = isAsked || !hasKubeconfig(options) ? undefined : await Api.open(options);
  const state = live ? await liveState(live) : emptyState();

  const made = await withSandbox(state, live?.namespace, async (sandbox) => {
    const { runtime, members } = sandbox;
    const { applied: ofBase } = await applyAll(sandbox, baseManifests, options.namespace, !live);
    const before = pictureOf(runtime);
    const { applied, earlier } = await applyAll(sandbox, manifests, options.namespace, !live);
    const { named, refusals, notes } = await leftBehind(sandbox, applied, earlier, pictureOf(runtime));
    const ofFailure = failed.length > 0 ? await failClusters(runtime, failed) : [];
    const rolloutPolicies = [...members.rolloutPolicies.values()];
    const changes = changesBetween(before, pictureOf(runtime), { named, refusals, failed, rolloutPolicies });
    const inFiles = new Set([...ofBase, ...applied].map(identify));
    const isMadeUp = ({ workload }: WorkloadChange) =>
      !live && workload.kind === 'Namespace' && !inFiles.has(identityOf(workload));
    const boundless = [...members.boundless].join(', ');
    return planOf(
      changes.filter((change) => !isMadeUp(change)),
      [
        ...(live || isAsked ? [] : ['There is no kubeconfig, so this is planned from the files alone.']),
        ...state.notes,
        ...(boundless
          ? [`With no status.resourceSummary to go by, these are taken to have room for anything: ${boundless}.`]
          : []),
        ...notes,
        ...ofFailure,
      ],
    );
  });
  print(made, options, sectionsOf);
  if (made.summary.unplaceable > 0) process.exitCode = CANNOT_BE_PLACED;
}

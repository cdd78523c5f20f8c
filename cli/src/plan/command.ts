import {
  admit,
  builtIn,
  Cluster,
  FlotillaError,
  groupKindOf,
  identify,
  ignoring,
  type KubeObject,
  podLabelsOf,
  referenceTo,
} from '@flotilla/model';
import { type Manifest, readManifests } from '../apply/manifest.ts';
import { sendManifest } from '../apply/send.ts';
import { Api } from '../client/api.ts';
import { hasKubeconfig } from '../client/kubeconfig.ts';
import type { WorkloadOptions } from '../client/workload.ts';
import { type OutputOptions, print, withNamespace } from '../output.ts';
import { failClusters } from './failure.ts';
import { emptyState, liveState } from './live-state.ts';
import { changesBetween, pictureOf, type WorkloadChange } from './outcome.ts';
import { planOf, sectionsOf } from './print.ts';
import { type Sandbox, withSandbox } from './sandbox.ts';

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
  const [applied, refusals]: [KubeObject[], string[]] = [[], []];
  for (const manifest of manifests) {
    const { object } = manifest;
    const name = object.metadata.namespace ?? namespace;
    if (isOffline && name) await api.ensure(builtIn.Namespace, { metadata: { name } }).catch(ignoring('Invalid'));
    const sent = await sendManifest(api, manifest, { namespace });
    await runtime.settle();
    if ('refusal' in sent) refusals.push(sent.refusal);
    else applied.push(sent.object);
    if ('object' in sent && groupKindOf(object) === groupKindOf(Cluster)) {
      await members.describe(object.metadata.name, isOffline ? admit(Cluster, object).object.status : undefined);
      await runtime.settle();
    }
  }
  if (refusals.length > 0) throw new FlotillaError('Invalid', refusals.join('\nerror: '));
  return applied;
}

/** What the files hold that goes nowhere, or whose edit does, in the words of `explain`. */
async function leftBehind(
  { api }: Sandbox,
  applied: readonly KubeObject[],
): Promise<{ notes: string[]; refused: WorkloadChange[] }> {
  const [notes, refused]: [string[], WorkloadChange[]] = [[], []];
  for (const object of applied.filter((one) => podLabelsOf(one))) {
    const workload = referenceTo(object);
    const { findings } = await api.ask('explain', {
      kind: groupKindOf(object),
      namespace: workload.namespace,
      name: workload.name,
    });
    for (const { state, reason, message } of findings) {
      if (['PolicyNotReady', 'InterpreterFailed'].includes(reason)) {
        refused.push({ workload, problem: { reason, message }, clusters: [] });
      } else if (state === 'NotPropagated' || ['LazyPolicy', 'DispatchingSuspended'].includes(reason)) {
        notes.push(`${withNamespace(workload)}: ${message}`);
      }
    }
  }
  return { notes, refused };
}

export async function plan(options: PlanOptions): Promise<void> {
  const { filename, base, withoutCluster: failed = [] } = options;
  if (!filename && failed.length === 0) throw new FlotillaError('BadRequest', 'give -f, or --without-cluster, or both');
  const [earlier, manifests] = [
    base ? await readManifests(base, options) : [],
    filename ? await readManifests(filename, options) : [],
  ];
  const isAsked = options.offline === true || base !== undefined;
  const live = isAsked || !hasKubeconfig(options) ? undefined : await Api.open(options);
  const state = live ? await liveState(live) : emptyState();

  const made = await withSandbox(state, live?.namespace, async (sandbox) => {
    const { runtime, members } = sandbox;
    await applyAll(sandbox, earlier, options.namespace, !live);
    const before = pictureOf(runtime);
    const applied = await applyAll(sandbox, manifests, options.namespace, !live);
    const { notes, refused } = await leftBehind(sandbox, applied);
    const ofFailure = failed.length > 0 ? await failClusters(runtime, failed) : [];
    const after = pictureOf(runtime);
    const changes = changesBetween(before, after, {
      named: new Set(applied.map(identify)),
      failed,
      rolloutPolicies: [...members.rolloutPolicies.values()],
    });
    const assumed = [...members.assumed].join(', ');
    return planOf(
      [...changes, ...refused],
      [
        ...(live || isAsked ? [] : ['There is no kubeconfig, so this is planned from the files alone.']),
        ...state.notes,
        ...(assumed
          ? [`With no status to go by, these are taken to be Ready and to have room for anything: ${assumed}.`]
          : []),
        ...notes,
        ...ofFailure,
      ],
    );
  });
  print(made, options, sectionsOf);
  if (made.summary.unplaceable > 0) process.exitCode = CANNOT_BE_PLACED;
}

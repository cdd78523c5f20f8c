// The rollout that a command's words name: a release's, or that of one workload by itself.
import type { RolloutSubject } from '@flotilla/actions';
import { FlotillaError, ignoring } from '@flotilla/base';
import { type Binding, bindingKindOf, stagedBy } from '@flotilla/kinds/binding';
import { ClusterRolloutPolicy, ROLLOUT_KINDS, rolloutKindOf, RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { generationOf, keyOf, type KubeObject, type ObjectName } from '@flotilla/kube';
import { aliasesOf, parseWrittenKind } from '@flotilla/kube/kind';
import { Api, poll } from '../../client/api.ts';
import { findWorkload, parseWorkloadName, pathToTemplate, type WorkloadOptions } from '../../client/workload.ts';
import { describeObject, printable } from '../../terminal/output.ts';

/** For the services to take in an edit that has only just been made. */
const SYNC_TIMEOUT_MS = 5000;
/** For a release to settle. `status` shows it meanwhile, and so does not wait. */
const GATHERING_TIMEOUT_MS = 20_000;

export type FoundRollout = RolloutSubject & { readonly api: Api };

async function releaseNamed(api: Api, name: ObjectName): Promise<FoundRollout> {
  const subject = printable(`${name.namespace ? 'release' : 'clusterrolloutpolicy'}/${name.name}`);
  const found = await poll(SYNC_TIMEOUT_MS, async () => {
    const holder = await api.get(rolloutKindOf(name), name);
    if (!holder) throw new FlotillaError('NotFound', `there is no rollout policy "${keyOf(name)}"`);
    if (!holder.spec.together) {
      throw new FlotillaError(
        'BadRequest',
        `policy "${keyOf(name)}" stages each workload by itself: name one, such as deployment/web`,
      );
    }
    const { rollout, observedGeneration } = holder.status ?? {};
    return (
      rollout &&
      observedGeneration === generationOf(holder) &&
      ({ api, holder, rollout, subject, isRelease: true } as const)
    );
  });
  if (found) return found;
  throw new FlotillaError('ServiceUnavailable', `the binding service has not taken in ${subject}: see flotilla status`);
}

async function mayBeStaged(api: Api, { namespace }: ObjectName): Promise<boolean> {
  if (namespace && (await api.list(RolloutPolicy, namespace)).length > 0) return true;
  return Boolean((await api.list(ClusterRolloutPolicy).catch(ignoring('Forbidden')))?.length);
}

/** The rollout, once it reflects the template as it now is, so that a command that follows an edit means that edit. */
async function rolloutOf(api: Api, known: Binding): Promise<FoundRollout> {
  const subject = describeObject(known.spec.resource);
  const template = (await api
    .request('GET', await pathToTemplate(api, known))
    .catch(ignoring('Forbidden', 'NotFound'))) as KubeObject | undefined;
  let holder = known;
  await poll(SYNC_TIMEOUT_MS, async () => {
    const read = await api.get(bindingKindOf(known.metadata), known.metadata);
    if (!read) throw new FlotillaError('NotFound', `${subject} is no longer propagated`);
    holder = read;
    const rollout = holder.status?.rollout;
    if (!rollout) return !(await mayBeStaged(api, known.metadata));
    return (rollout.templateGeneration ?? 0) >= (template ? generationOf(template) : 0);
  });
  const rollout = holder.status?.rollout;
  if (!rollout) {
    throw new FlotillaError(
      'NotFound',
      `no RolloutPolicy selects ${subject}, so a change reaches all its clusters at once`,
    );
  }
  if (!rollout.together) return { api, holder, rollout, subject, isRelease: false };
  return releaseNamed(api, stagedBy(holder.metadata, rollout));
}

export const refreshed = (found: FoundRollout): Promise<FoundRollout> =>
  found.isRelease ? releaseNamed(found.api, found.holder.metadata) : rolloutOf(found.api, found.holder);

/** Any object of a release names the whole of it. */
export async function findRollout(words: readonly string[], options: WorkloadOptions): Promise<FoundRollout> {
  const { kind, name } = parseWorkloadName(words);
  const { alias, admits } = parseWrittenKind(kind.replace(/^releases?$/i, 'rp'));
  const policyKind = ROLLOUT_KINDS.find((one) => aliasesOf(one).includes(alias) && admits(one.apiVersion));
  if (!policyKind) {
    const { api, binding } = await findWorkload(words, options);
    return rolloutOf(api, binding);
  }
  const api = await Api.open(options);
  return releaseNamed(api, {
    namespace: policyKind.namespaced ? (options.namespace ?? api.namespace) : undefined,
    name,
  });
}

/**
 * For a command that is about a revision: the one that has the edits made so far. If those are slow to become one, it
 * is about the revision that there is, so that an undo is always possible.
 */
export async function findRevision(words: readonly string[], options: WorkloadOptions): Promise<FoundRollout> {
  let found = await findRollout(words, options);
  await poll(
    GATHERING_TIMEOUT_MS,
    async () => !found.rollout.gathering || !(found = await refreshed(found)).rollout.gathering,
  );
  return found;
}

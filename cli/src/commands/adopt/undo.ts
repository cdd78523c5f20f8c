// Hands adopted objects back to their members. It can be stopped after any step, and run again.
import { counted, FlotillaError, ignoring } from '@flotilla/base';
import { type Binding, ResourceBinding } from '@flotilla/kinds/binding';
import { OverridePolicy } from '@flotilla/kinds/override-policy';
import { PropagationPolicy } from '@flotilla/kinds/propagation-policy';
import { identityOf } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { type Api, poll } from '../../client/api.ts';
import { inParallel } from '../../client/in-parallel.ts';
import { describeObject, paint } from '../../terminal/output.ts';
import { isOfAdoption } from './adoption.ts';
import { confirm } from './confirm.ts';
import { templatesOf } from './control-plane.ts';
import { awaitMarks, describeCopy } from './marks.ts';
import type { AdoptOptions } from './options.ts';
import { leftOutSection } from './preview.ts';
import { type Adopted, type Release, releasesOf, subjectOf } from './releases.ts';

async function adoptedIn(api: Api, namespace: string): Promise<Adopted> {
  const policies = (await api.list(PropagationPolicy, namespace)).filter(isOfAdoption);
  const overrides = (await api.list(OverridePolicy, namespace)).filter(isOfAdoption);
  const { templates } = await templatesOf(
    api,
    namespace,
    [...policies, ...overrides].flatMap((one) => subjectOf(one) ?? []),
  );
  return { policies, overrides, templates, bindings: await api.list(ResourceBinding, namespace) };
}

const timedOut = (what: string, subjects: readonly string[]) =>
  new FlotillaError('ServiceUnavailable', [`timed out ${what}`, ...subjects].join('\n  '));

async function handBack(api: Api, namespace: string, releases: readonly Release[], timeoutMs: number): Promise<void> {
  async function awaitBindings(what: string, isDone: (release: Release, binding?: Binding) => boolean) {
    let pending = releases;
    await poll(timeoutMs, async () => {
      const bindings = new Map(
        (await api.list(ResourceBinding, namespace)).map((one) => [identityOf(one.spec.resource), one]),
      );
      pending = releases.filter((one) => !isDone(one, bindings.get(identityOf(one.object))));
      return pending.length === 0;
    });
    if (pending.length > 0) {
      throw timedOut(
        `${what}. Run this again to go on`,
        pending.map(({ object }) => describeObject(object)),
      );
    }
  }
  const present = releases.flatMap(({ template, ...rest }) => (template ? { ...rest, template } : []));

  const preserving = { spec: { preserveResourcesOnDeletion: true } };
  await inParallel(present, ({ name }) => api.patch(PropagationPolicy, { namespace, name }, preserving));
  await awaitBindings(
    'waiting for preserveResourcesOnDeletion to reach these, so nothing was deleted. flotilla explain says why',
    ({ template }, binding) => !template || !binding || binding.spec.preserveResourcesOnDeletion === true,
  );
  await inParallel(present, async ({ object }) =>
    api.request('DELETE', pathOf(await api.typeOf(object), object)).catch(ignoring('NotFound')),
  );
  // A rollout policy would otherwise keep them, and stage their deletion.
  const identities = new Set(releases.map(({ object }) => identityOf(object)));
  const bound = (await api.list(ResourceBinding, namespace)).filter(
    ({ spec }) => identities.has(identityOf(spec.resource)) && spec.preserveResourcesOnDeletion,
  );
  await inParallel(bound, ({ metadata }) => api.remove(ResourceBinding, metadata));
  // While there is a binding, the loss of its override would still be delivered.
  await awaitBindings('waiting for the bindings to go', (_, binding) => !binding);
  await inParallel(releases, async ({ name }) => {
    for (const kind of [PropagationPolicy, OverridePolicy]) await api.remove(kind, { namespace, name });
  });
  const marked = await awaitMarks(api, present, 'unmanaged', timeoutMs);
  if (marked.length > 0) {
    throw timedOut('waiting for the marks to go. They will, once the member can be reached', marked.map(describeCopy));
  }
}

const lineFor = ({ object, template, clusters }: Release) =>
  paint(
    undefined,
    `  ${describeObject(object)}${!template ? ', of which only policies are left' : clusters.length > 0 ? ` on ${clusters.join(', ')}` : ''}`,
  );

export async function undo(api: Api, namespace: string, options: AdoptOptions): Promise<void> {
  const { releases, leftOut } = releasesOf(await adoptedIn(api, namespace), options);
  const heading = paint('bold', 'These stay on their members, and their templates and policies are deleted');
  const preview = releases.length > 0 ? [heading, ...releases.map(lineFor)].join('\n') : 'There is nothing to undo.';
  console.log([leftOutSection(leftOut), preview].filter(Boolean).join('\n\n'));
  if (releases.length === 0) return;
  const what = counted(releases.length, 'object');
  if (options.dryRun) {
    console.log(`\n${what} would be handed back (dry run).`);
    return;
  }
  await confirm(`Hand back ${what}?`, options);
  await handBack(api, namespace, releases, options.timeout);
  console.log(`\nHanded back ${what}.`);
}

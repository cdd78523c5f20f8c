// A pre-install hook comes before the chart's own policies, and Helm sends those only once the hook has run.
import { actionOn, type Authorizer } from '@flotilla/auth';
import { messageOf } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { SERVED_KINDS } from '@flotilla/kinds';
import { rankOf } from '@flotilla/kinds/template';
import { keyOf, revisionOf } from '@flotilla/kube';
import type { AcceptedWrite } from '@flotilla/kube-server';
import { builtIn } from '@flotilla/kube/built-in';
import { followCatalog, indexPoliciesByTemplate, type Ports, type StorageCaps } from '@flotilla/runtime';
import { create } from '@flotilla/store';
import { isEarlyHook, isPendingRelease, readRelease } from './release.ts';
import { standInsFor } from './stand-ins.ts';

/** Places such a hook as the chart's policies would, with the caller's own rights. It gives a warning if it cannot. */
export function placeHooks(
  { cache, objects, tasks }: Ports<'cache' | 'objects' | 'tasks'>,
  authorizer: Authorizer,
  storageCaps: StorageCaps,
) {
  const pending = cache.view(builtIn.Secret).index((secret) => (isPendingRelease(secret) ? [''] : []));
  const [catalog, policiesFor] = [followCatalog(cache, SERVED_KINDS), indexPoliciesByTemplate(cache)];

  async function place({ object: template, caller }: AcceptedWrite): Promise<void> {
    await cache.reached(revisionOf(template), tasks.signal);
    const subject = { template, apiVersions: catalog().apiVersionsOf(template) };
    if (policiesFor(template).some(({ spec }) => rankOf(spec.resourceSelectors, subject) > 0)) return;
    const isIt = (hook: unknown) =>
      stringAt(hook, 'kind') === template.kind && stringAt(hook, 'name') === template.metadata.name;
    const releases = pending
      .get('')
      .filter(({ metadata }) => (template.metadata.namespace ?? metadata.namespace) === metadata.namespace)
      .filter(({ metadata }) => authorizer.allows(caller, actionOn('get', builtIn.Secret, metadata)))
      .sort((a, b) => revisionOf(b) - revisionOf(a));
    for (const secret of releases) {
      const { hooks, policies } = readRelease(secret);
      if (!hooks.some(isIt)) continue;
      const standIns = standInsFor(subject, policies, secret.metadata.namespace).filter(
        ({ kind, original }) => kind.kind !== 'OverridePolicy' || !cache.view(kind).get(keyOf(original)),
      );
      authorizer.check(
        caller,
        ...standIns.map(({ kind }) => actionOn('create', kind, { namespace: template.metadata.namespace })),
      );
      const creations = standIns.map(({ kind, object }) => create(kind, object));
      await storageCaps.guard({ namespace: template.metadata.namespace }, (admit) =>
        objects.commit(creations, { admit }),
      );
      return;
    }
  }

  return async (write: AcceptedWrite): Promise<string[]> => {
    if (!write.isNew || !write.kind.isTemplate || !isEarlyHook(write.object)) return [];
    return place(write).then(
      () => [],
      (error: unknown) => [`this hook cannot be placed by its chart's policy: ${messageOf(error)}`],
    );
  };
}

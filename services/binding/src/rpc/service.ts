import { actionOn, authorOf } from '@flotilla/auth';
import { FlotillaError, retryingRaces } from '@flotilla/base';
import { bindingKindOf, originOf } from '@flotilla/kinds/binding';
import { manifestsOf } from '@flotilla/kinds/work';
import { groupKindOf, keyOf } from '@flotilla/kube';
import { checkNotProtected, checkPreconditions, notFound } from '@flotilla/kube/kind';
import {
  type Call,
  DeleteBinding,
  GetBinding,
  invalidField,
  ListBindings,
  RenderBinding,
  type RpcHost,
  toJsonBytes,
  WatchBindings,
  type wire,
} from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import type { Ports } from '@flotilla/runtime';
import { type Objects, remove } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { plannedJobOf, withJob } from '../jobs/progress.ts';
import { renderWork } from '../jobs/render.ts';
import { stage } from '../rollouts/index.ts';
import { clustersFor } from '../rollouts/retention.ts';
import { nameIn, toMessage } from './messages.ts';
import { listBindings, readBinding, watchBindings } from './read.ts';

function deleteBinding(
  objects: Objects,
  request: wire.BindingDeleteRequest,
  { signal, caller }: Call,
): Promise<wire.BindingDeleteResponse> {
  const name = nameIn(request);
  return retryingRaces(async () => {
    const binding = await readBinding(objects, name);
    checkPreconditions(binding, request, '');
    checkNotProtected(binding);
    if (originOf(binding) === 'policy') {
      throw new FlotillaError(
        'MethodNotAllowed',
        `binding "${keyOf(name)}" is held by a policy, which would make it again`,
      );
    }
    if (originOf(binding) === 'dependency') {
      throw new FlotillaError('MethodNotAllowed', `binding "${keyOf(name)}" follows the workloads that need it`);
    }
    signal.throwIfAborted();
    await objects.write(remove(bindingKindOf(name), binding), [], { author: authorOf(caller) });
    return {};
  });
}

export function serveBindings(
  { cache, objects, clock }: Ports<'cache' | 'objects' | 'clock'>,
  host: RpcHost,
  caches: Caches,
  interpreterFor: (call: Call) => Interpreter,
): void {
  async function render(request: wire.BindingRenderRequest, call: Call): Promise<wire.BindingRenderResponse> {
    const name = nameIn(request);
    await cache.sync(call.signal);
    const binding = caches.bindings.get(keyOf(name));
    if (!binding) throw notFound(bindingKindOf(name), name.name);
    const { resource } = binding.spec;
    const kind = caches.templates.catalog().byGroupKind(groupKindOf(resource));
    const template = kind && caches.templateOf(binding);
    if (!template) throw new FlotillaError('MethodNotAllowed', `binding "${keyOf(name)}" has no template to deliver`);
    call.require(actionOn('get', kind, resource));
    const served = clustersFor(binding, caches);
    const targets = served.filter((target) => !request.cluster || target === request.cluster);
    if (request.cluster && targets.length === 0) {
      throw invalidField('cluster', `the binding is not placed on "${request.cluster}"`);
    }

    const interpreter = interpreterFor(call);
    const { sourceFor } = await stage({ caches, interpreter, binding, template }, served, clock.now());
    const planned = withJob(binding, plannedJobOf(binding, template, caches, clock.now()));
    const manifests = targets.map(async (target) => {
      const source = sourceFor(target);
      if (!source) return [];
      const work = await renderWork(
        interpreter,
        planned,
        source,
        caches.workTargetFor(target, source.template, source.overrides),
      );
      if (!work) return [];
      return manifestsOf(work).map((one) => ({
        cluster: target,
        workName: work.metadata.name,
        manifest: toJsonBytes(one),
      }));
    });
    return { manifests: (await Promise.all(manifests)).flat() };
  }

  host.handle(GetBinding, async (request) => ({ binding: toMessage(await readBinding(objects, nameIn(request))) }));
  host.handle(ListBindings, (request) => listBindings(objects, request));
  host.handle(DeleteBinding, (request, call) => deleteBinding(objects, request, call));
  host.handle(RenderBinding, render);
  host.handleStream(WatchBindings, async function* (requests, call) {
    for await (const request of requests) yield* watchBindings(objects, request, call);
  });
}

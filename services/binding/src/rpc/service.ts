import { actionOn } from '@flotilla/auth';
import { FlotillaError, retryingRaces } from '@flotilla/base';
import { bindingKindOf, originOf } from '@flotilla/kinds/binding';
import { manifestsOf } from '@flotilla/kinds/work';
import { keyOf } from '@flotilla/kube';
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
import type { Runtime } from '@flotilla/runtime';
import { remove } from '@flotilla/store';
import type { Ledger } from '../ledger.ts';
import { renderForBinding } from '../render.ts';
import { stage } from '../rollouts/index.ts';
import { nameIn, toMessage } from './messages.ts';
import { listBindings, readBinding, watchBindings } from './read.ts';

function deleteBinding(
  runtime: Runtime,
  request: wire.BindingDeleteRequest,
  { signal }: Call,
): Promise<wire.BindingDeleteResponse> {
  const name = nameIn(request);
  return retryingRaces(async () => {
    const binding = await readBinding(runtime, name);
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
    await runtime.objects.write(remove(bindingKindOf(name), binding));
    return {};
  });
}

export function serveBindings(
  runtime: Runtime,
  host: RpcHost,
  ledger: Ledger,
  interpreterFor: (call: Call) => Interpreter,
): void {
  async function render(request: wire.BindingRenderRequest, call: Call): Promise<wire.BindingRenderResponse> {
    const name = nameIn(request);
    await runtime.cache.sync(call.signal);
    const binding = ledger.bindings.get(keyOf(name));
    if (!binding) throw notFound(bindingKindOf(name), name.name);
    const { resource } = binding.spec;
    const kind = ledger.templates.kindOf(resource);
    const template = kind && ledger.templateOf(binding);
    if (!template) throw new FlotillaError('MethodNotAllowed', `binding "${keyOf(name)}" has no template to deliver`);
    call.require(actionOn('get', kind, resource));
    const served = ledger.servedOn(binding);
    const targets = served.filter((target) => !request.cluster || target === request.cluster);
    if (request.cluster && targets.length === 0) {
      throw invalidField('cluster', `the binding is not placed on "${request.cluster}"`);
    }

    const interpreter = interpreterFor(call);
    const { sourceFor } = await stage(ledger, interpreter, binding, template, served, runtime.clock.now());
    const manifests = targets.map(async (target) => {
      const source = sourceFor(target);
      const work = await renderForBinding(
        interpreter,
        binding,
        source,
        ledger.slotFor(target, source.template, source.overrides),
      );
      return { cluster: target, workName: work.metadata.name, manifest: toJsonBytes(manifestsOf(work)[0]) };
    });
    return { manifests: await Promise.all(manifests) };
  }

  host.handle(GetBinding, async (request) => ({ binding: toMessage(await readBinding(runtime, nameIn(request))) }));
  host.handle(ListBindings, (request) => listBindings(runtime, request));
  host.handle(DeleteBinding, (request, call) => deleteBinding(runtime, request, call));
  host.handle(RenderBinding, render);
  host.handleStream(WatchBindings, async function* (requests, call) {
    for await (const request of requests) yield* watchBindings(runtime, request, call);
  });
}

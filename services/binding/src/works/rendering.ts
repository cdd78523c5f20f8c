// One cluster's Work, as far as it may change now.
import { FlotillaError, hasCode } from '@flotilla/base';
import type { Binding } from '@flotilla/kinds/binding';
import { bindingKeyOf, isRenderedFrom, manifestsOf, withFingerprint, type Work } from '@flotilla/kinds/work';
import { isTerminating, keyOf, type KubeObject } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { Caches } from '../caches.ts';
import { renderWork } from '../jobs/render.ts';
import { withChangeHeld } from '../order/held.ts';
import { waitsFor } from '../order/sending.ts';
import type { RenderSource, WorkTarget } from '../render/render.ts';
import { renderInputsOf } from './inputs.ts';
import type { Rendering } from './record.ts';
import { withHandling } from './retire.ts';

export interface Inputs {
  readonly caches: Caches;
  readonly interpreter: Interpreter;
  readonly binding: Binding;
  readonly template: KubeObject;
  readonly now: number;
}

export const faultIn = (error: unknown): FlotillaError => {
  if (!hasCode(error, 'Invalid')) throw error;
  return error;
};

async function inItsTurn(
  inputs: Inputs,
  source: RenderSource,
  { cluster, storedWork }: WorkTarget,
  work: Work,
): Promise<Rendering> {
  const { caches, interpreter, binding, now } = inputs;
  const [manifest] = manifestsOf(work);
  // A Job that has begun cannot be changed, only given more of its parts.
  const isOrdered = manifest && !(storedWork && binding.status?.job);
  const waits = isOrdered ? waitsFor({ caches, binding, cluster, manifest, source, isNew: !storedWork }, now) : [];
  if (waits.length === 0) return { cluster, storedWork, work };
  if (!storedWork) return { cluster, waits };
  const held = await withChangeHeld(interpreter, binding, storedWork, work);
  return held ? { cluster, storedWork, work: held, waits } : { cluster, storedWork, work };
}

async function renderUnlessCurrent(inputs: Inputs, source: RenderSource, target: WorkTarget): Promise<Rendering[]> {
  const { caches, interpreter, binding } = inputs;
  const [renderInputs, { cluster, storedWork }] = [renderInputsOf(binding, source, target, caches), target];
  if (isRenderedFrom(renderInputs, storedWork)) return [{ cluster, storedWork, work: storedWork }];
  const work = await renderWork(interpreter, binding, source, target);
  if (!work) return [];
  caches.countRendered();
  return [await inItsTurn(inputs, source, target, withFingerprint(work, storedWork, renderInputs))];
}

/** `source` is a fault if there is nothing to render from. */
export async function renderOn(
  inputs: Inputs,
  cluster: string,
  source: RenderSource | FlotillaError,
): Promise<Rendering[]> {
  const { caches, binding, template } = inputs;
  const isFault = source instanceof FlotillaError;
  const target = isFault
    ? caches.workTargetFor(cluster, template)
    : caches.workTargetFor(cluster, source.template, source.overrides);
  const { storedWork } = target;
  if (storedWork && isTerminating(storedWork)) return [{ cluster }];
  // Another binding delivers this object there.
  if (storedWork && bindingKeyOf(storedWork) !== keyOf(binding.metadata)) return [];
  const result = isFault ? source : await renderUnlessCurrent(inputs, source, target).catch(faultIn);
  // After a fault the manifest stays as it was, but a suspension must still reach it.
  return result instanceof FlotillaError
    ? [{ cluster, storedWork, work: storedWork && withHandling(binding, storedWork), fault: result }]
    : result;
}

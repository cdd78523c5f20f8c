// From a binding to the Works that it should have now.
import { FlotillaError, hasCode } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { awaitsDecision, type Binding, bindingKindOf, isSuspendedOn, originOf } from '@flotilla/kinds/binding';
import { History } from '@flotilla/kinds/rollout-history';
import { AWAIT_EXIT, bindingKeyOf, clusterOf, manifestsOf, Work } from '@flotilla/kinds/work';
import { identify, isTerminating, keyOf, type KubeObject, parseKey, withMarks, withoutFinalizer } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { Effect } from '@flotilla/runtime';
import { absent, type Operation, put, remove, unchanged } from '@flotilla/store';
import { holdsUpReplacement, standingOf } from './leaving.ts';
import type { Ledger } from './ledger.ts';
import { handlingOn, renderForBinding, type Source } from './render.ts';
import { recordRendering, type Rendering } from './rendering.ts';
import { stage, type Staging } from './rollouts/index.ts';

interface Changes {
  readonly effects: readonly Effect[];
  readonly againAt?: number;
}

const told = (binding: Binding, work: Work): Work => ({
  ...work,
  spec: { ...work.spec, ...handlingOn(binding, clusterOf(work)) },
});

/** The next step for a Work that is no longer wanted. It must know what to do with its copy before it is removed. */
function retire(binding: Binding, work: Work, isHeldBack: boolean): Operation {
  // A dependency's binding forgets the wish of a workload in the very write that drops that workload's clusters.
  const keepsWish = originOf(binding) === 'dependency' && work.spec.preserveResourcesOnDeletion;
  const instructed = keepsWish ? work : told(binding, work);
  const isPurged = standingOf(binding, clusterOf(work)) === 'purged';
  const draft = isPurged ? withMarks(instructed, { annotations: { [AWAIT_EXIT]: 'true' } }) : instructed;
  const instructionsIn = ({ spec, metadata }: Work) =>
    [spec.preserveResourcesOnDeletion, own(metadata.annotations, AWAIT_EXIT)].join();
  return instructionsIn(draft) === instructionsIn(work) && !isHeldBack ? remove(Work, work) : put(Work, work, draft);
}

const faultIn = (error: unknown): FlotillaError => {
  if (!hasCode(error, 'Invalid')) throw error;
  return error;
};

export function workPlanner(ledger: Ledger, interpreter: Interpreter) {
  /** `source` is a fault if there is nothing to render from. */
  async function renderOn(
    cluster: string,
    binding: Binding,
    template: KubeObject,
    source: Source | FlotillaError,
  ): Promise<Rendering[]> {
    const slot =
      source instanceof FlotillaError
        ? ledger.slotFor(cluster, template)
        : ledger.slotFor(cluster, source.template, source.overrides);
    const { stored } = slot;
    if (stored && isTerminating(stored)) return [{ cluster }];
    // Another binding delivers this object there.
    if (stored && bindingKeyOf(stored) !== keyOf(binding.metadata)) return [];
    const made =
      source instanceof FlotillaError
        ? source
        : await renderForBinding(interpreter, binding, source, slot).catch(faultIn);
    // After a fault the manifest stays as it was, but a suspension must still reach it.
    return [
      made instanceof FlotillaError
        ? { cluster, stored, work: stored && told(binding, stored), fault: made }
        : { cluster, stored, work: made },
    ];
  }

  async function deliver(
    binding: Binding,
    template: KubeObject,
    existing: readonly Work[],
    now: number,
  ): Promise<Changes> {
    const targets = ledger.servedOn(binding);
    const carriesTemplate = (work: Work) =>
      manifestsOf(work).some((manifest) => identify(manifest) === identify(template));
    const leftovers = existing.filter((work) => !carriesTemplate(work) || !targets.includes(clusterOf(work)));
    const blocking = leftovers.filter((work) => holdsUpReplacement(binding, clusterOf(work)));
    if (blocking.length > 0) {
      return {
        effects: [
          unchanged(bindingKindOf(binding.metadata), binding),
          ...blocking.map((work) => retire(binding, work, isSuspendedOn(binding, clusterOf(work)))),
        ],
      };
    }

    const staged = await stage(ledger, interpreter, binding, template, targets, now).catch(faultIn);
    const staging: Partial<Staging> = staged instanceof FlotillaError ? {} : staged;
    const sourceFor = (cluster: string) => (staged instanceof FlotillaError ? staged : staged.sourceFor(cluster));
    const renderings = (
      await Promise.all(targets.map((one) => renderOn(one, binding, template, sourceFor(one))))
    ).flat();
    // A move whose new copy cannot be made must not take the old one away.
    const lacksACopy = renderings.some(({ work }) => !work);
    const isHeldBack = (work: Work) =>
      carriesTemplate(work) &&
      (lacksACopy || isSuspendedOn(binding, clusterOf(work)) || standingOf(binding, clusterOf(work)) === 'kept');
    return {
      effects: [
        ...recordRendering(binding, staging.binding ?? binding, renderings, now),
        ...(staging.effects ?? []),
        ...leftovers.map((work) => retire(binding, work, isHeldBack(work))),
      ],
      againAt: staging.againAt,
    };
  }

  return async function changesFor(key: string, now: number): Promise<Changes> {
    const name = parseKey(key);
    const [kind, binding, existing] = [bindingKindOf(name), ledger.bindings.get(key), ledger.worksByBinding.get(key)];
    if (!binding) {
      const history = ledger.histories.get(key);
      const removals = [...existing.map((work) => remove(Work, work)), ...(history ? [remove(History, history)] : [])];
      return { effects: [...removals, absent(kind, name)] };
    }
    const withdrawal = () => existing.map((work) => retire(binding, work, false));
    if (isTerminating(binding)) {
      const steps = withdrawal();
      const isDone = steps.every(({ type }) => type === 'remove');
      return { effects: isDone ? [...steps, put(kind, binding, withoutFinalizer(binding, kind.finalizer))] : steps };
    }
    // Rendering now would send the new template with the old shares.
    if (awaitsDecision(binding)) return { effects: [] };
    const template = ledger.templateOf(binding);
    if (template) return deliver(binding, template, existing, now);
    return { effects: [...recordRendering(binding, binding, [], now), ...withdrawal()] };
  };
}

import { type Binding, bindingIdOf, isDivisible, partsOn } from '@flotilla/kinds/binding';
import { copySettingsFrom } from '@flotilla/kinds/placement';
import { digestOfTemplate } from '@flotilla/kinds/work';
import { generationOf, uidOf } from '@flotilla/kube';
import type { Caches } from '../caches.ts';
import type { RenderSource, WorkTarget } from '../render/render.ts';

/** Everything that `renderWork` reads. The binding's generation stands for its spec. */
export function renderInputsOf(
  binding: Binding,
  { template, revision }: RenderSource,
  target: WorkTarget,
  caches: Caches,
): unknown {
  const job = binding.status?.job;
  const rules = isDivisible(binding) ? caches.customRulesFor(template) : [];
  return [
    [
      uidOf(binding),
      bindingIdOf(binding),
      generationOf(binding),
      copySettingsFrom(binding, { ...template, metadata: { name: '' } }),
    ],
    [digestOfTemplate(template), revision, target.overrideInputs],
    rules.map((rule) => `${uidOf(rule)} ${generationOf(rule)}`).sort(),
    job && [
      job.outcome !== undefined,
      partsOn(job, target.cluster).map(({ completions, outcome }) => [completions, outcome]),
    ],
  ];
}

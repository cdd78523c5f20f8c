// How a field is named to users, and by them: `spec.template.spec.containers[0].image`.
import { stringAt } from '@flotilla/base/json';

type Step = string | { readonly index: number; readonly name?: string };
export type FieldPath = readonly Step[];

export const itemStep = (index: number, item: unknown): Step => ({ index, name: stringAt(item, 'name') });

export const formatPath = (path: FieldPath): string =>
  path.map((step, depth) => (typeof step !== 'string' ? `[${step.index}]` : depth > 0 ? `.${step}` : step)).join('');

/** In a pattern, an item is given by its index, by its name, or as `[*]`. A key may be in brackets too. */
export function matchesPath(pattern: string, path: FieldPath): boolean {
  let rest = `.${pattern}`;
  for (const step of path) {
    const spellings =
      typeof step === 'string'
        ? [`.${step}`, `[${step}]`]
        : [step.index, step.name, '*'].map((one) => `[${one ?? '*'}]`);
    const spelling = spellings.find((one) => rest.startsWith(one));
    if (!spelling) return false;
    rest = rest.slice(spelling.length);
  }
  return rest === '';
}

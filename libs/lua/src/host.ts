// The functions that scripts call and that are not written in Lua.
import { isObject, unlessEmpty, valueAt } from '@flotilla/base/json';
import { addQuantities, parseQuantity, UNIT } from '@flotilla/kube/resources';
import { podDependencies, podRequirements } from '@flotilla/rules/pods';

type HostFunction = (...input: unknown[]) => unknown;

const taking =
  (count: number, run: HostFunction): HostFunction =>
  (...input) => {
    if (input.length !== count) {
      throw new Error(`it takes ${count} argument${count > 1 ? 's' : ''}, not ${input.length}`);
    }
    return run(...input);
  };

function podSpecIn(template: unknown): unknown {
  if (!isObject(template)) throw new Error('the pod template must be a table');
  return valueAt(template, 'spec');
}

function quantityIn(value: unknown): string {
  if (value !== undefined && typeof value !== 'string') throw new Error('a quantity must be a string or nil');
  return value || '0';
}

function inBaseUnits(value: unknown): number {
  const amount = parseQuantity(quantityIn(value));
  if (amount < 0n) throw new Error('the quantity is negative');
  return amount % UNIT === 0n ? Number(amount / UNIT) : Number(amount) / Number(UNIT);
}

/** In UTC, as `os.date` is, so that every replica gives the same answer. */
function secondsOf(fields: unknown): number {
  const part = (name: string, absent = NaN) => Number(valueAt(fields, name) ?? absent);
  const time = Date.UTC(part('year'), part('month') - 1, part('day'), part('hour', 12), part('min', 0), part('sec', 0));
  if (isNaN(time)) throw new Error('it needs a year, a month and a day');
  return time / 1000;
}

export const HOST_FUNCTIONS: Readonly<Record<string, HostFunction>> = {
  'kube.accuratePodRequirements': taking(1, (template) => podRequirements(podSpecIn(template))),
  'kube.getPodDependencies': taking(2, (template, namespace) =>
    unlessEmpty(
      podDependencies(podSpecIn(template), typeof namespace === 'string' && namespace ? namespace : 'default'),
    ),
  ),
  'kube.getResourceQuantity': taking(1, inBaseUnits),
  'kube.resourceAdd': (...quantities) => addQuantities(...quantities.map(quantityIn)),
  'os.time': secondsOf,
  tostring: String,
};

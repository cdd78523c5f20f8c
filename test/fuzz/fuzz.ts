// What holds for every parser. `npm test` tries a few inputs of one seed, and `npm run fuzz` sets these variables.
import { hasCode } from '@flotilla/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const isLong = process.env.FUZZ_RUNS !== undefined;
const settings = { numRuns: Number(process.env.FUZZ_RUNS ?? 200), seed: Number(process.env.FUZZ_SEED ?? 1) };
const timeout = isLong ? 0 : undefined;

/** What is linear takes a small part of this for a stretched input, and what is quadratic many times as much. */
const MAX_CPU_SECONDS = 5;
const RUNS_FOR_EACH_STRETCHED = 100;

const CLIENTS_FAULTS = ['BadRequest', 'Invalid', 'RequestEntityTooLarge', 'Conflict', 'Forbidden'];
const ENGINES_WORDS =
  /call stack|Invalid (string length|array length|time value)|Cannot (read|convert)|is not (a function|iterable)/;

export const REFUSED = Symbol('refused');

/** The result, or REFUSED. Any other error passes through, also one that was wrapped to look like a refusal. */
export function outcomeOf(parse, isRefusal = (error) => hasCode(error, ...CLIENTS_FAULTS)) {
  try {
    return parse();
  } catch (error) {
    if (!isRefusal(error) || ENGINES_WORDS.test(error.message)) throw error;
    return REFUSED;
  }
}

const builtIns = () => [Object, Array, Object.prototype, Array.prototype].map((one) => Reflect.ownKeys(one).length);

/** A property of inputs that are known to be valid. */
export function holds(name, input, check) {
  test(name, { timeout }, () => {
    fc.assert(
      fc.property(input, (value) => void check(value)),
      settings,
    );
  });
}

function cpuSecondsOf(task) {
  const start = process.cpuUsage();
  task();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** Each input is refused, or gives a result that passes `check`. A parser that refuses by giving nothing counts as refusing. */
export function fuzz(name, { inputs, stretched, parse, check, isRefusal }) {
  const attempt = (input) => outcomeOf(() => parse(input), isRefusal);
  test(name, { timeout }, () => {
    const before = builtIns();
    let accepted = 0;
    const property = fc.property(inputs, (input) => {
      const result = attempt(input);
      if (result === REFUSED || result === undefined) return;
      accepted++;
      check(result, input);
    });
    fc.assert(property, settings);
    expect(builtIns()).toEqual(before);
    expect(accepted, 'inputs that were not refused').toBeGreaterThan(0);
  });

  // Not in `npm test`, which must not depend on the machine's speed.
  if (!isLong || !stretched) return;
  test(`${name}: takes time in proportion to the input`, { timeout }, () => {
    const property = fc.property(stretched, ({ make }) => {
      const input = make();
      expect(cpuSecondsOf(() => attempt(input))).toBeLessThan(MAX_CPU_SECONDS);
    });
    fc.assert(property, {
      ...settings,
      numRuns: Math.ceil(settings.numRuns / RUNS_FOR_EACH_STRETCHED),
      endOnFailure: true,
    });
  });
}

/** Throws unless it is made of plain objects, lists and JSON's scalars alone. */
export function expectJson(value) {
  if (typeof value === 'number') expect(Number.isFinite(value)).toBe(true);
  else if (typeof value !== 'object') expect(['string', 'boolean', 'bigint']).toContain(typeof value);
  else if (value !== null) {
    expect(Object.getPrototypeOf(value)).toBe(Array.isArray(value) ? Array.prototype : Object.prototype);
    Object.values(value).forEach(expectJson);
  }
}

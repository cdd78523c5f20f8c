import { FlotillaError } from '@flotilla/base';

// An amount is a bigint of billionths, Kubernetes' finest precision, so sums and quotients are exact.
export const UNIT = 10n ** 9n;
export const MILLI = 10n ** 6n;

export type Quantity = string | number | bigint;
export type ResourceList = Readonly<Record<string, Quantity>>;
/** Amounts by resource name. */
export type Amounts = ReadonlyMap<string, bigint>;

const BINARY_SUFFIXES = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL_EXPONENTS = new Map(Object.entries({ n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 }));
const SYNTAX = /^([+-]?)(?=\.?\d)(\d{0,64})(?:\.(\d{0,64}))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d{1,2}))?$/;

export const isQuantity = (quantity: Quantity): boolean => SYNTAX.test(String(quantity));

/** For amounts that are not negative. */
export const divideRoundingUp = (amount: bigint, divisor: bigint): bigint => (amount + divisor - 1n) / divisor;

export function parseQuantity(quantity: Quantity): bigint {
  const match = SYNTAX.exec(String(quantity));
  if (!match) throw new FlotillaError('Invalid', `"${String(quantity)}" is not a quantity, such as 500m or 2Gi`);
  const [, sign, whole = '', fraction = '', binary = '', decimal = '', written = '0'] = match;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary) + 1);
  const exponent = 9 + (DECIMAL_EXPONENTS.get(decimal) ?? Number(written)) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(exponent));
  const amount = exponent >= 0 ? digits * scale : divideRoundingUp(digits, scale);
  return sign === '-' ? -amount : amount;
}

/** Sizes are written with a binary suffix where one divides them. */
export function formatQuantity(amount: bigint, resource: string): string {
  if (amount % UNIT !== 0n) return amount % MILLI === 0n ? `${String(amount / MILLI)}m` : `${String(amount)}n`;
  let [units, suffix] = [amount / UNIT, ''];
  for (const next of /^(memory|ephemeral-storage|hugepages-.*)$/.test(resource) ? BINARY_SUFFIXES : []) {
    if (units === 0n || units % 1024n !== 0n) break;
    [units, suffix] = [units / 1024n, next];
  }
  return `${String(units)}${suffix}`;
}

type Notation = 'binary' | 'decimal' | 'exponent';

const notationOf = (quantity: Quantity): Notation =>
  String(quantity).endsWith('i') ? 'binary' : /[eE][+-]?\d+$/.test(String(quantity)) ? 'exponent' : 'decimal';

/** As Kubernetes writes it: a whole number, with the largest suffix of its notation that loses nothing. */
export function formatCanonically(amount: bigint, notation: Notation): string {
  if (amount === 0n) return '0';
  if (notation === 'binary' && amount % UNIT === 0n && (amount < 0n ? -amount : amount) >= 1024n * UNIT) {
    return formatQuantity(amount, 'memory');
  }
  let [digits, exponent] = [amount, -9];
  while (digits % 1000n === 0n && exponent < 18) [digits, exponent] = [digits / 1000n, exponent + 3];
  const suffix = [...DECIMAL_EXPONENTS].find(([, one]) => one === exponent)?.[0] ?? '';
  return String(digits) + (notation === 'exponent' && suffix ? `e${exponent}` : suffix);
}

/** The canonical sum, in the notation of the first that is not zero. */
export function addQuantities(...quantities: readonly Quantity[]): string {
  const total = quantities.reduce<bigint>((sum, quantity) => sum + parseQuantity(quantity), 0n);
  return formatCanonically(total, notationOf(quantities.find((one) => parseQuantity(one) !== 0n) ?? 0));
}

export const parseAmounts = (resources: ResourceList = {}): Amounts =>
  new Map(Object.entries(resources).map(([name, quantity]) => [name, parseQuantity(quantity)]));

export const formatAmounts = (amounts: Amounts): Record<string, string> =>
  Object.fromEntries([...amounts].map(([name, amount]) => [name, formatQuantity(amount, name)]));

function combine(all: Iterable<Amounts>, merge: (a: bigint, b: bigint) => bigint): Amounts {
  const result = new Map<string, bigint>();
  for (const amounts of all) {
    for (const [name, amount] of amounts) result.set(name, merge(result.get(name) ?? 0n, amount));
  }
  return result;
}

export const sumAmounts = (all: Iterable<Amounts>): Amounts => combine(all, (a, b) => a + b);
export const maxAmounts = (all: Iterable<Amounts>): Amounts => combine(all, (a, b) => (a > b ? a : b));

/** What is left of each resource in `from` once `taken` has been taken so many times. It may be negative. */
export const subtractAmounts = (from: Amounts, taken: Amounts, times = 1): Amounts =>
  new Map([...from].map(([name, amount]) => [name, amount - (taken.get(name) ?? 0n) * BigInt(times)]));

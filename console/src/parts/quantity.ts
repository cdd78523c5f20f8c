const FACTORS: Readonly<Record<string, number>> = {
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
};

/** Near enough to draw. */
export function amountOf(quantity = '0'): number {
  const [, digits, suffix = ''] = /^(-?[\d.]+)(\D*)$/.exec(quantity) ?? [];
  return Number(digits ?? 0) * (FACTORS[suffix] ?? (suffix ? 0 : 1));
}

const MILLISECONDS_IN = new Map(
  Object.entries({ ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000 }),
);

/** Short enough that no duration is infinite. */
const MAX_LENGTH = 100;

/** The milliseconds in a duration as Kubernetes writes it, such as `1h30m`, if it is one. */
export function parseDuration(text: string): number | undefined {
  if (text.length > MAX_LENGTH || !/^(0|(\d+(\.\d+)?([nuµm]?s|m|h))+)$/.test(text)) return undefined;
  const parts = [...text.matchAll(/([\d.]+)([^\d]+)/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (MILLISECONDS_IN.get(unit) ?? 0), 0);
}

import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';

export const USAGE = `Usage: npm run chaos -- [options]

  --faults N            how many to inject, the upgrade included (default: 71, which is every kind once)
  --seed S              decides the faults and the load, but not how they interleave (default: any)
  --only PATTERN        only the kinds whose names match, such as "partition|power"
  --at-once N           how many faults may overlap (default: 8)
  --clients N           how many clients write (default: 3)
  --redis-replicas N    how many replicas Redis has (default: 2)
  --without fsync|wait  leave out appendfsync always, or --redis-wait-replicas, to see the checks fail

docs/reliability.md says what it needs.`;

const DEFAULTS = { faults: 71, 'at-once': 8, clients: 3, 'redis-replicas': 2 };

export function parseOptions(args) {
  const names = ['seed', 'only', 'without', ...Object.keys(DEFAULTS)];
  const flags = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  const { values } = parseArgs({ args, options: { ...flags, help: { type: 'boolean' } } });
  function count(name) {
    const value = Number(values[name] ?? DEFAULTS[name]);
    if (!Number.isInteger(value) || value < 1) throw new Error(`--${name} must be a whole number, 1 or more`);
    return value;
  }
  if (![undefined, 'fsync', 'wait'].includes(values.without)) throw new Error('--without must be fsync or wait');
  return {
    help: values.help,
    seed: values.seed ?? String(randomInt(1e9)),
    only: values.only,
    without: values.without,
    faults: count('faults'),
    atOnce: count('at-once'),
    clients: count('clients'),
    redisReplicas: count('redis-replicas'),
  };
}

import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';

export const USAGE = `Usage: npm run chaos -- [options]

  --faults N           how many to inject (default: 44, which is every kind twice)
  --seed S             decides the faults and the load, but not how they interleave (default: any)
  --at-once N          how many faults may overlap (default: 5)
  --clients N          how many clients write (default: 4)
  --redis-replicas N   how many replicas Redis has (default: 2)

It needs redis-server, etcd and kube-apiserver on the PATH.`;

const DEFAULTS = { faults: 44, 'at-once': 5, clients: 4, 'redis-replicas': 2 };

export function parseOptions(args) {
  const flags = Object.fromEntries(['seed', ...Object.keys(DEFAULTS)].map((name) => [name, { type: 'string' }]));
  const { values } = parseArgs({ args, options: { ...flags, help: { type: 'boolean' } } });
  function count(name) {
    const value = Number(values[name] ?? DEFAULTS[name]);
    if (!Number.isInteger(value) || value < 1) throw new Error(`--${name} must be a whole number, 1 or more`);
    return value;
  }
  return {
    help: values.help,
    seed: values.seed ?? String(randomInt(1e9)),
    faults: count('faults'),
    atOnce: count('at-once'),
    clients: count('clients'),
    redisReplicas: count('redis-replicas'),
  };
}

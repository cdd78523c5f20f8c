// npm run fuzz -- [--runs COUNT] [--seed N] [--parser NAME]
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';

const options = {
  runs: { type: 'string', default: '3000' },
  seed: { type: 'string', default: String(randomInt(2 ** 31)) },
  parser: { type: 'string', default: '' },
};
const { runs, seed, parser } = parseArgs({ options }).values;
if (!/^[1-9]\d{0,8}$/.test(runs) || !/^\d{1,10}$/.test(seed)) throw new Error('--runs and --seed take whole numbers');

console.log(`To repeat this: npm run fuzz -- --runs ${runs} --seed ${seed}`);
const env = { ...process.env, FUZZ_RUNS: runs, FUZZ_SEED: seed };
const args = ['vitest', 'run', 'test/fuzz', '--testTimeout=0', ...(parser ? ['--testNamePattern', parser] : [])];
process.exitCode = spawnSync('npx', args, { env, stdio: 'inherit' }).status ?? 1;

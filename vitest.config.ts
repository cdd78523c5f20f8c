import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const IN_PROCESS = ['{cli,libs,services}/**/*.test.ts', 'test/{delivery,fuzz,moves,simulation}/**/*.test.ts'];
const WITH_OWN_CONFIG = 'test/{real-members,live-members,console}/**';

export const common = {
  exclude: ['**/node_modules/**'],
  // The tests spend much of their time waiting for processes.
  maxWorkers: Math.max(availableParallelism() - 1, 3),
  // These only end a test that hangs: every wait is on a condition.
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 30_000, interval: 10 }, requireAssertions: true },
};

export default defineConfig({
  test: {
    maxWorkers: common.maxWorkers,
    projects: [
      {
        test: {
          ...common,
          name: 'in-process',
          include: IN_PROCESS,
          // Importing the packages afresh for each file would take longer than the tests.
          isolate: false,
          unstubEnvs: true,
          benchmark: { include: ['services/*/src/**/*.bench.ts'] },
        },
      },
      {
        test: {
          ...common,
          name: 'processes',
          include: ['test/**/*.test.ts'],
          exclude: [...common.exclude, ...IN_PROCESS, WITH_OWN_CONFIG],
          benchmark: { include: [] },
        },
      },
    ],
  },
});

import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{cli,libs,services,test}/**/*.test.ts'],
    exclude: ['**/node_modules/**', 'test/real-members/**', 'test/live-members/**', 'test/console/**'],
    benchmark: { include: ['services/*/src/**/*.bench.ts'] },
    // The tests spend much of their time waiting for processes.
    maxWorkers: Math.max(availableParallelism() - 1, 3),
    // These only end a test that hangs: every wait is on a condition.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 10 }, requireAssertions: true },
  },
});

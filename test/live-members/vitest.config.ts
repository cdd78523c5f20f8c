import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

// These tests share three real clusters, with their controllers, so they run one file at a time.
export default defineConfig({
  test: { ...base.test, include: ['test/live-members/*.test.ts'], exclude: [], fileParallelism: false },
});

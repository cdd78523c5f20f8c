import { defineConfig } from 'vitest/config';
import { common } from '../../vitest.config.ts';

// These tests share three real clusters, with their controllers, so they run one file at a time.
export default defineConfig({
  test: { ...common, include: ['test/live-members/*.test.ts'], fileParallelism: false },
});

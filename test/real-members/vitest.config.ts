import { defineConfig } from 'vitest/config';
import { common } from '../../vitest.config.ts';

// These tests share three real API servers, so they run one file at a time.
export default defineConfig({
  test: { ...common, include: ['test/real-members/*.test.ts'], fileParallelism: false },
});

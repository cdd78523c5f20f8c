import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

// These tests share three real API servers, so they run one file at a time.
export default defineConfig({
  test: { ...base.test, include: ['test/real-members/*.test.ts'], exclude: [], fileParallelism: false },
});

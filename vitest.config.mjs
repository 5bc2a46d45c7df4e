import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/unit/**/*.test.ts'], globalSetup: 'test/unit/build.mjs', testTimeout: 120_000 },
});

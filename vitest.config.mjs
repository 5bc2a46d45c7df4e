import { defineConfig } from 'vitest/config';

const project = (name, include, env) => ({ test: { name, include, env, testTimeout: 120_000 } });

export default defineConfig({
  test: {
    globalSetup: 'test/unit/build.mjs',
    projects: [
      project('node', ['test/unit/**/*.test.ts']),
      // The engine's properties again, on one thread, with files in memory and no shared memory.
      project('memory', ['test/unit/engine/{sort-properties,short-cuts,packing,reduce-step}.test.ts'], {
        IN_MEMORY: '1',
      }),
    ],
  },
});

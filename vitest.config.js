import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [`test/${mode === 'installed' ? 'installed' : '{unit,gpu,e2e}'}/*.test.js`],
    setupFiles: ['test/support/setup.js'],
    // SwiftShader already uses every core.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 60_000,
  },
}));

#!/usr/bin/env node
// sharp works on Node's pool of threads, which has four unless it is told otherwise before an ES module loads.
process.env.UV_THREADPOOL_SIZE ??= String(
  process.getBuiltinModule('os').availableParallelism() + 4,
);
// Keeping compiled code takes a seventh off a short run. The variable passes it on to the worker threads.
import('./runtime-paths.js').then(({ COMPILED_CODE }) => {
  process.env.NODE_COMPILE_CACHE ??= COMPILED_CODE;
  process.getBuiltinModule('module').enableCompileCache();
  return import('./main.js');
});

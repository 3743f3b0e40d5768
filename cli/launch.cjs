#!/usr/bin/env node
// sharp works on Node's pool of threads, which has four unless it is told otherwise before an ES module loads.
process.env.UV_THREADPOOL_SIZE ??= String(
  process.getBuiltinModule('os').availableParallelism() + 4,
);
import('./main.js');

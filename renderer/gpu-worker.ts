// Runs the engine for the main process, off the page's thread, and tells the page which adapter it found.

import { Gpu } from '../core/gpu/gpu';
import { Engine } from '../core/recipe/engine';
import { computeService, type Task } from '../core/recipe/task';
import { connect, handedOver } from '../core/rpc';

const engine = new Engine(async () => {
  const adapter =
    (await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' })) ??
    (await navigator.gpu.requestAdapter({ forceFallbackAdapter: true }));
  if (!adapter)
    throw new Error(
      "no GPU was found, nor SwiftShader to stand in for one; update your GPU's driver",
    );
  const gpu = await Gpu.open(adapter);
  self.postMessage(gpu.info);
  return gpu;
});
engine.gpuInfo().catch((error: Error) => self.postMessage(new Error(error.message)));

self.onmessage = ({ ports: [port] }) =>
  connect(
    {
      post: (message) => port!.postMessage(message, handedOver(message)),
      on: (receive) => (port!.onmessage = ({ data }) => receive(data)),
    },
    () => ({
      ...computeService(engine),
      // IPC copies all of a view's buffer, so the result gets one of its own size.
      run: (task: Task, signal: AbortSignal) => engine.run({ ...task, transfer: [] }, signal),
    }),
  );

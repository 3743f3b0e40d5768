// Runs the engine for the main process, off the page's thread, and tells the page which adapter it found.

import { Gpu } from '../core/gpu/gpu';
import { Engine } from '../core/recipe/engine';
import { computeService, type Task } from '../core/recipe/task';
import { connect, handedOver } from '../core/rpc';
import type { Preferences } from '../electron/contract';

async function openGpu({ adapter: wanted, gpuMemory }: Preferences): Promise<Gpu> {
  const adapter =
    (wanted !== 'software' && (await navigator.gpu.requestAdapter({ powerPreference: wanted }))) ||
    (await navigator.gpu.requestAdapter({ forceFallbackAdapter: true }));
  if (!adapter)
    throw new Error(
      "no GPU was found, nor SwiftShader to stand in for one; update your GPU's driver",
    );
  const gpu = await Gpu.open(adapter, { memory: gpuMemory });
  self.postMessage(gpu.info);
  return gpu;
}

self.onmessage = ({ data, ports: [port] }: MessageEvent<Preferences>) => {
  const engine = new Engine(() => openGpu(data));
  engine.gpuInfo().catch((error: Error) => self.postMessage(new Error(error.message)));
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
};

import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { DAWN_FEATURES } from '../core/gpu/dawn-features';
import { Gpu, type GpuOptions } from '../core/gpu/gpu';
import { ASSEMBLED_ELECTRON } from '../scripts/runtime-paths.js';
import { napWhileWaiting } from './nap';

/** Dawn crashes if an instance is collected while its devices live. */
const instances: GPU[] = [];

/** Electron, Chromium and Chrome each come with SwiftShader, a Vulkan driver that runs on the CPU. */
function findSwiftShader(): string | undefined {
  const packages = createRequire(import.meta.url).resolve.paths('electron') ?? [];
  const electrons = packages.map((folder) => join(folder, 'electron', 'dist'));
  return [
    process.env.ELECTRON_OVERRIDE_DIST_PATH,
    ...electrons,
    ASSEMBLED_ELECTRON,
    '/usr/lib/chromium',
    '/opt/google/chrome',
  ]
    .flatMap((folder) => (folder ? [join(folder, 'vk_swiftshader_icd.json')] : []))
    .find(existsSync);
}

async function findAdapter(): Promise<GPUAdapter | null> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  const instance = create([DAWN_FEATURES]);
  instances.push(instance);
  return instance.requestAdapter({ powerPreference: 'high-performance' });
}

/** Opens the best GPU, or else SwiftShader. */
export async function openGpu(options: GpuOptions = {}): Promise<Gpu> {
  const swiftShader = findSwiftShader();
  if (swiftShader) process.env.VK_ADD_DRIVER_FILES ??= swiftShader;
  const adapter = await findAdapter();
  if (!adapter)
    throw new Error(
      'no GPU was found, nor SwiftShader to stand in for one; install your GPU\'s Vulkan driver, or run "npm run build"',
    );
  const gpu = await Gpu.open(adapter, options);
  if (gpu.info.software) napWhileWaiting();
  return gpu;
}

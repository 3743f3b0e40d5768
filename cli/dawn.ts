import { DAWN_FEATURES } from '../core/gpu/dawn-features';
import { Gpu, type GpuOptions } from '../core/gpu/gpu';
import { napWhileWaiting } from './nap';
import { offerSwiftShader } from './swiftshader';

/** Dawn crashes if an instance is collected while its devices live. */
const instances: GPU[] = [];

async function findAdapter(): Promise<GPUAdapter | null> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  const instance = create([DAWN_FEATURES]);
  instances.push(instance);
  return instance.requestAdapter({ powerPreference: 'high-performance' });
}

/** Opens the best GPU, or else SwiftShader. */
export async function openGpu(options: GpuOptions = {}): Promise<Gpu> {
  offerSwiftShader();
  const adapter = await findAdapter();
  if (!adapter)
    throw new Error(
      'no GPU was found; install your GPU\'s driver, or run "stillgrain fetch-swiftshader" once to compute without one',
    );
  const gpu = await Gpu.open(adapter, options);
  if (gpu.info.software) napWhileWaiting();
  return gpu;
}

import type { GpuInfo } from '../core/gpu/gpu';
import { connect, type Port, type Remote } from '../core/rpc';
import type { MainService, SetUp, WindowService } from '../electron/contract';

/** The main process. Set by `connectToMain`, before anything is shown. */
export let main: Remote<MainService>;

/** Takes the preload script's two ports: keeps the first, and starts the GPU worker on the second. */
export function connectToMain(service: WindowService): {
  setUp: Promise<SetUp>;
  gpu: Promise<GpuInfo>;
} {
  const ports = new Promise<readonly MessagePort[]>((resolve) =>
    window.addEventListener('message', (event) => resolve(event.ports), { once: true }),
  );
  const port: Port = {
    post: (message) => ports.then(([own]) => own!.postMessage(message)),
    on: (receive) => void ports.then(([own]) => (own!.onmessage = ({ data }) => receive(data))),
  };
  main = connect<MainService>(port, () => service).remote;

  const worker = new Worker(new URL('./gpu-worker.ts', import.meta.url), { type: 'module' });
  const setUp = main.setUp();
  void Promise.all([ports, setUp]).then(([[, compute], { preferences }]) =>
    worker.postMessage(preferences, [compute!]),
  );
  const gpu = new Promise<GpuInfo>((resolve, reject) => {
    worker.onmessage = ({ data }) => (data instanceof Error ? reject(data) : resolve(data));
  });
  return { setUp, gpu };
}

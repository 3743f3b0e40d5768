// While anything is pending, Dawn polls at every turn of the event loop. That takes a whole core, which SwiftShader
// needs for its work. So each of those turns gets a short nap.

const NAP_MS = 0.2;
const cell = new Int32Array(new SharedArrayBuffer(4));
let [pending, isInstalled] = [0, false];
let next: NodeJS.Immediate | undefined;

function nap(): void {
  Atomics.wait(cell, 0, 0, NAP_MS);
  next = setImmediate(nap);
}

function napDuring<Name extends string>(
  owner: Record<Name, (...args: never[]) => Promise<unknown>>,
  name: Name,
): void {
  const method = owner[name];
  owner[name] = function (this: unknown, ...args) {
    if (pending++ === 0) next = setImmediate(nap);
    return method.apply(this, args).finally(() => --pending === 0 && clearImmediate(next));
  };
}

export function napWhileWaiting(): void {
  if (isInstalled) return;
  isInstalled = true;
  napDuring(GPUQueue.prototype, 'onSubmittedWorkDone');
  napDuring(GPUBuffer.prototype, 'mapAsync');
  napDuring(GPUDevice.prototype, 'createComputePipelineAsync');
}

// Loaded into the command, and so into each of its threads, to make things go wrong. `FAULTS` holds JSON. Each
// fault that strikes adds its name to the file `log`. A fault's value is its chance at each opportunity, and with
// `once` it strikes only until it is in the log.

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread, parentPort, threadId } from 'node:worker_threads';
import { seeded } from './random.js';

const { seed = 1, log, once, free, ...chances } = JSON.parse(process.env.FAULTS);
const random = seeded(1000 * seed + threadId);
const { openSync, writeSync, closeSync, existsSync, statfsSync } = fs;

function strikes(name) {
  if (!(random() < chances[name]) || (once && existsSync(log))) return false;
  if (log) {
    const fd = openSync(log, 'a');
    writeSync(fd, `${name}\n`);
    closeSync(fd);
  }
  return true;
}

function before(owner, name, act) {
  const original = owner[name];
  owner[name] = function (...args) {
    act.apply(this, args);
    return original.apply(this, args);
  };
}

const kill = () => strikes('kill') && process.kill(process.pid, 'SIGKILL');
for (const name of ['write', 'writeSync', 'renameSync', 'rmSync', 'mkdirSync'])
  before(fs, name, kill);
if (!isMainThread) {
  const isHelper = process.argv[1].endsWith('helper.js');
  before(parentPort, 'postMessage', () => isHelper && strikes('helperCrash') && process.exit(1));
  for (const name of ['write', 'writeSync'])
    before(fs, name, () => {
      if (strikes('workerCrash')) process.exit(1);
      if (strikes('allocation')) new ArrayBuffer(2 ** 52);
      if (strikes('fullDisk'))
        throw Object.assign(new Error(), { code: 'ENOSPC', syscall: 'write' });
    });
}
if (free) fs.statfsSync = (path) => ({ ...statfsSync(path), bavail: free, bsize: 1 });
syncBuiltinESMExports();

if (isMainThread) {
  const { GPUAdapter } = (await import('webgpu')).globals;
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    const device = await requestDevice.apply(this, args);
    const { queue } = device;
    const [submit, pop] = [queue.submit.bind(queue), device.popErrorScope.bind(device)];
    const filters = [];
    const define = (owner, name, value) => Object.defineProperty(owner, name, { value });
    define(device, 'queue', queue);
    define(queue, 'submit', (commands) => {
      kill();
      if (strikes('loss')) device.destroy();
      // As a command that the GPU refuses: nothing runs, and nothing is thrown.
      if (strikes('refusal')) device.createBuffer({ size: 4, usage: 0 });
      else submit(commands);
    });
    const push = device.pushErrorScope.bind(device);
    define(device, 'pushErrorScope', (filter) => (filters.push(filter), push(filter)));
    define(device, 'popErrorScope', () =>
      filters.pop() === 'out-of-memory' && strikes('gpuMemory')
        ? pop().then(() => ({ message: 'out of memory' }))
        : pop(),
    );
    return device;
  };
}

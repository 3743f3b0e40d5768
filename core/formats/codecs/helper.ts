import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import { serveThread } from '../../threads/thread';
import { CODEC_TASKS } from '.';

serveThread(() => CODEC_TASKS);

// Left alone, each helper would hold some 50 MB of dead buffers before V8 collected them.
setFlagsFromString('--expose-gc');
const collect: (options: object) => void = runInNewContext('gc');
parentPort!.on('message', () => setImmediate(collect, { type: 'minor' }));

import { setMaxListeners } from 'node:events';
import { type MessagePort, parentPort, Worker } from 'node:worker_threads';
import { causeOf, Mishap } from '../errors';
import { connect, handedOver, type Port, type Remote } from '../rpc';

export interface Thread<Service> {
  remote: Remote<Service>;
  alive: boolean;
  stop(): Promise<unknown>;
}

const portOf = (end: Worker | MessagePort): Port => ({
  post: (message) => end.postMessage(message, handedOver(message)),
  on: (receive) => end.on('message', receive),
});

/** Starts a worker thread that offers `Service`, and offers it `host`. If it dies, its calls reject. */
export function startThread<Service>(script: URL, host: object): Thread<Service> {
  const worker = new Worker(script);
  const { remote, close } = connect<Service>(portOf(worker), () => host);
  const thread = { remote, alive: true, stop: () => worker.terminate() };
  const end = (cause: string) => {
    thread.alive = false;
    close(new Mishap(cause));
  };
  worker.on('error', (error: Error) => end(`its worker failed: ${causeOf(error)}`));
  worker.on('exit', () => end('its worker stopped'));
  return thread;
}

/** The other end of `startThread`. */
export function serveThread<Host>(service: (host: Remote<Host>) => object): void {
  // Each read under way listens to its job's signal, and Node takes more than ten for a leak.
  setMaxListeners(0);
  connect<Host>(portOf(parentPort!), service);
}

import { type BirpcReturn, createBirpc } from 'birpc';
import { causeOf } from './errors';

export interface Port {
  post(message: unknown): void;
  on(receive: (message: unknown) => void): void;
}

/** Functions of the caller's, which a service may call while it answers. Each takes one message. */
export type Callbacks = Record<string, (message: never) => Promise<unknown>>;

type Handler = (request: unknown, signal: AbortSignal, callbacks: Callbacks) => unknown;

/** A service as its caller sees it. Each method takes one request, and may be given a signal to cancel it and callbacks. */
export type Remote<Service> = {
  [Name in keyof Service]: Service[Name] extends (
    request: infer Request,
    signal: AbortSignal,
    callbacks: Callbacks,
  ) => infer Result
    ? (
        request: unknown extends Request ? void : Request,
        signal?: AbortSignal,
        callbacks?: Callbacks,
      ) => Promise<Awaited<Result>>
    : never;
};

interface Wire {
  call(id: number, name: string, request: unknown): Promise<unknown>;
  callBack(id: number, name: string, message: unknown): Promise<unknown>;
  cancel(id: number): void;
}

export interface Connection<Service> {
  remote: Remote<Service>;
  /** Cancels the calls that came in, and rejects those that went out. */
  close(cause: Error): void;
}

/**
 * What is moved and not copied: the buffers that a request lists as its `transfer`, and a reply that is a
 * large array. A small one may lie in Node's shared pool.
 */
export function handedOver(message: unknown): ArrayBuffer[] {
  const { r: reply, a: call } = message as { r?: unknown; a?: { transfer?: ArrayBuffer[] }[] };
  return ArrayBuffer.isView(reply) && reply.byteLength > 2 ** 16
    ? [reply.buffer as ArrayBuffer]
    : (call?.[2]?.transfer ?? []);
}

/** An object that has a method of every name. */
export const methodsOf = <T extends object>(method: (name: string) => unknown): T =>
  new Proxy({} as T, { get: (_, name: string) => (name === 'then' ? undefined : method(name)) });

/** An error loses its code on the way, so it is put into words first. */
async function inWords(work: () => unknown): Promise<unknown> {
  try {
    return await work();
  } catch (error) {
    throw new Error(causeOf(error), { cause: error });
  }
}

/** Offers the service that `local` makes to the other end of a port, and returns the one offered in turn. */
export function connect<Service>(
  port: Port,
  local: (remote: Remote<Service>) => object,
): Connection<Service> {
  const running = new Map<number, AbortController>();
  const offered = new Map<number, Callbacks>();
  const wire: BirpcReturn<Wire, Wire> = createBirpc<Wire, Wire>(
    {
      async call(id, name, request) {
        const controller = new AbortController();
        running.set(id, controller);
        try {
          const callbacks = methodsOf<Callbacks>(
            (name) => (message: unknown) => wire.callBack(id, name, message),
          );
          return await inWords(() => handlers.get(name)!(request, controller.signal, callbacks));
        } finally {
          running.delete(id);
        }
      },
      callBack: (id, name, message) => inWords(() => offered.get(id)![name]!(message as never)),
      cancel: (id) => running.get(id)?.abort(),
    },
    { ...port, timeout: -1 },
  );

  let calls = 0;
  let closed: Error | undefined;
  const method =
    (name: string) =>
    async (request: unknown, signal?: AbortSignal, callbacks: Callbacks = {}) => {
      if (closed) throw closed;
      signal?.throwIfAborted();
      const id = calls++;
      const cancel = () => void wire.cancel.asEvent(id);
      signal?.addEventListener('abort', cancel);
      offered.set(id, callbacks);
      try {
        return await wire.call(id, name, request);
      } finally {
        signal?.removeEventListener('abort', cancel);
        offered.delete(id);
      }
    };
  const remote = methodsOf<Remote<Service>>(method);
  const handlers = new Map(Object.entries(local(remote)) as [string, Handler][]);
  return {
    remote,
    close(cause) {
      for (const controller of running.values()) controller.abort();
      wire.$close((closed = cause));
    },
  };
}

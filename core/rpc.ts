import { type BirpcReturn, createBirpc } from 'birpc';
import { causeOf } from './errors';

export interface Port {
  post(message: unknown): void;
  on(receive: (message: unknown) => void): void;
}

type Handler = (request: unknown, signal: AbortSignal) => unknown;

/** A service as its caller sees it. Each method takes one request, and may be given a signal to cancel it. */
export type Remote<Service> = {
  [Name in keyof Service]: Service[Name] extends (
    request: infer Request,
    signal: AbortSignal,
  ) => infer Result
    ? (
        request: unknown extends Request ? void : Request,
        signal?: AbortSignal,
      ) => Promise<Awaited<Result>>
    : never;
};

interface Wire {
  call(id: number, name: string, request: unknown): Promise<unknown>;
  cancel(id: number): void;
}

export interface Connection<Service> {
  remote: Remote<Service>;
  /** Cancels the calls that came in, and rejects those that went out. */
  close(cause: string): void;
}

/** Offers the service that `local` makes to the other end of a port, and returns the one offered in turn. */
export function connect<Service>(
  port: Port,
  local: (remote: Remote<Service>) => object,
): Connection<Service> {
  const running = new Map<number, AbortController>();
  const wire: BirpcReturn<Wire, Wire> = createBirpc<Wire, Wire>(
    {
      async call(id, name, request) {
        const controller = new AbortController();
        running.set(id, controller);
        try {
          return await handlers.get(name)!(request, controller.signal);
        } catch (error) {
          // Put into words here, because an error loses its code on the way.
          throw new Error(causeOf(error), { cause: error });
        } finally {
          running.delete(id);
        }
      },
      cancel: (id) => running.get(id)?.abort(),
    },
    { ...port, timeout: -1 },
  );

  let calls = 0;
  let closed: Error | undefined;
  const method = (name: string) => async (request: unknown, signal?: AbortSignal) => {
    if (closed) throw closed;
    signal?.throwIfAborted();
    const id = calls++;
    const cancel = () => void wire.cancel.asEvent(id);
    signal?.addEventListener('abort', cancel);
    try {
      return await wire.call(id, name, request);
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  };
  const remote = new Proxy({} as Remote<Service>, {
    get: (_, name: string) => (name === 'then' ? undefined : method(name)),
  });
  const handlers = new Map(Object.entries(local(remote)) as [string, Handler][]);
  return {
    remote,
    close(cause) {
      for (const controller of running.values()) controller.abort();
      wire.$close((closed = new Error(cause)));
    },
  };
}

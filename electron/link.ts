// The main process's end of one of the preload script's ports. It outlasts a page that crashes.

import type { BrowserWindow } from 'electron';
import { connect, type Connection, methodsOf, type Remote } from '../core/rpc';

type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>;

/** Electron doubles the memory of a message that goes on for more than 64 bytes after a large array. */
function argumentsLast(message: unknown): unknown {
  const { a, ...rest } = message as { a?: unknown };
  return { ...rest, a };
}

export class Link<Service> {
  /** A call waits until the link is open. */
  readonly remote = methodsOf<Remote<Service>>(
    (name) =>
      (...args: unknown[]) =>
        this.call(name, args),
  );
  private service = {};
  private receive?: (message: unknown) => void;
  private connection!: Connection<Service>;
  private gate = Promise.withResolvers<void>();

  /** With `repeats`, a call that a crash cuts off is made again to the next page. */
  constructor(
    private readonly window: BrowserWindow,
    private readonly channel: string,
    private readonly repeats: boolean,
  ) {
    window.webContents.ipc.on(channel, (_, message) => this.receive!(message));
  }

  /** Offers `service` to this page and the later ones. */
  serve(service: object): void {
    const { webContents } = this.window;
    this.service = service;
    const connection: Connection<Service> = connect(
      {
        post: (message) => {
          if (this.connection === connection && !webContents.isDestroyed())
            webContents.send(this.channel, argumentsLast(message));
        },
        on: (receive) => (this.receive = receive),
      },
      () => service,
    );
    this.connection = connection;
  }

  /** The page listens. `first` reaches it before any call that has been waiting. */
  async open(first?: (remote: Remote<Service>) => Promise<void>): Promise<void> {
    const { gate, connection } = this;
    await first?.(connection.remote);
    gate.resolve();
  }

  /** The page has gone, and another is to come. */
  reset(cause: Error): void {
    const { gate, connection } = this;
    this.gate = Promise.withResolvers<void>();
    gate.resolve(this.gate.promise);
    this.serve(this.service);
    connection.close(cause);
  }

  close(cause: Error): void {
    this.connection.close(cause);
    this.gate.resolve();
  }

  private async call(name: string, args: unknown[]): Promise<unknown> {
    await this.gate.promise;
    const { connection } = this;
    try {
      return await (connection.remote as Methods)[name]!(...args);
    } catch (error) {
      if (this.repeats && this.connection !== connection) return this.call(name, args);
      throw error;
    }
  }
}

import type { Job } from '../gpu/job';
import type { Context } from './operation';

/** Work on the GPU that is not a tile of a plan. It may run in another process, and call back for its data. */
export interface Routine<Request = never, Callbacks = never, Result = unknown> {
  name: string;
  run(job: Job, request: Request, callbacks: Callbacks): Promise<Result>;
}

export const perform = <Request, Callbacks, Result>(
  { compute, signal }: Context,
  { name }: Routine<Request, Callbacks, Result>,
  request: Request,
  callbacks: Callbacks,
) => compute.perform({ name, request }, signal, callbacks as never) as Promise<Result>;

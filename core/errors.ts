/** The request itself is wrong, whatever the files hold: a bad option, parameter or recipe. */
export class UsageError extends Error {}

const MISHAP = 'mishap';

/** A failure that is no fault of the file, so that another try may succeed. */
export class Mishap extends Error {
  constructor(message: string) {
    // An error keeps its cause on the way to another thread or process, but not its class.
    super(message, { cause: MISHAP });
  }
}

/** V8 gives it no code. */
const FAILED_ALLOCATION = 'Array buffer allocation failed';

export const isMishap = (error: unknown): boolean =>
  error instanceof Error &&
  (error.cause === MISHAP || error.message === FAILED_ALLOCATION || isMishap(error.cause));

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is a file, not a folder',
  EEXIST: 'a file is in the way',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EFBIG: 'it is larger than this disk allows',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'its name is too long',
  ELOOP: 'it is a link that leads back to itself',
};

/** The cause of a failure, in words for the user. */
export function causeOf(error: unknown): string {
  const { code = '', message = String(error) } = error as { code?: string; message?: string };
  if (message === FAILED_ALLOCATION || code === 'ERR_WORKER_OUT_OF_MEMORY')
    return 'there is not enough memory; close other programs';
  return SYSTEM_CAUSES[code] ?? message;
}

/** For `catch`: says where a failure was. */
export const blame =
  (place: string) =>
  (error: unknown): never => {
    throw new Error(`${place}: ${causeOf(error)}`, { cause: error });
  };

/** A list that is short enough for a message. */
export const firstFew = (items: string[], most: number): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ', …' : '');

import { closeSync, fstatSync, openSync, readSync, statSync, write, writeSync } from 'node:fs';
import { promisify } from 'node:util';

/** The most that one read or write may move. */
const LONGEST_CALL = 2 ** 30;

/** Bytes that can be read at any position: a file, or what a compressed part of one unpacks to. */
export interface Bytes {
  /** Makes the first `end` bytes ready to read, and says how many of them there are. */
  reach(end: number): number | Promise<number>;
  readInto(target: Uint8Array, position: number): void;
  /** Takes a header's word for how many bytes there are, or refuses if that cannot be. */
  expect(length: number): void | Promise<void>;
}

export const truncated = (promised: number, held: number): Error =>
  new Error(`it is truncated: it should have at least ${promised} bytes, and it has ${held}`);

/** A file that is open for reading. */
export class InputFile implements Bytes {
  readonly size: number;
  private fd: number;
  private readonly cleanUps: (() => void)[] = [];

  constructor(readonly path: string) {
    // Opening a pipe would wait for ever.
    if (!statSync(path).isFile()) throw new Error('it is not a file');
    this.fd = openSync(path, 'r');
    this.size = fstatSync(this.fd).size;
  }

  reach = (end: number): number => Math.min(end, this.size);

  expect(length: number): void {
    if (!(length <= this.size)) throw truncated(length, this.size);
  }

  readInto = (target: Uint8Array, position: number): void => readAt(this.fd, target, position);

  read(position: number, length: number): Buffer {
    this.expect(position + length);
    const bytes = Buffer.allocUnsafe(length);
    this.readInto(bytes, position);
    return bytes;
  }

  /** Up to `length` bytes from the start. */
  head = (length: number): Buffer => this.read(0, this.reach(length));

  onClose(cleanUp: () => void): void {
    this.cleanUps.push(cleanUp);
  }

  close(): void {
    for (const cleanUp of this.cleanUps) cleanUp();
    closeSync(this.fd);
    // A read that is still under way must fail, and not find another file under the same number.
    this.fd = -1;
  }
}

export async function closeAfter<File extends { close(): void }, T>(
  file: File,
  use: (file: File) => T,
): Promise<Awaited<T>> {
  try {
    return await use(file);
  } finally {
    file.close();
  }
}

export const withInput = async <T>(
  path: string,
  use: (file: InputFile) => T,
): Promise<Awaited<T>> => closeAfter(new InputFile(path), use);

/** Up to `length` bytes: fewer at the end. */
export async function take(bytes: Bytes, position: number, length: number): Promise<Buffer> {
  const part = Buffer.alloc(Math.max(0, (await bytes.reach(position + length)) - position));
  bytes.readInto(part, position);
  return part;
}

export function readAt(fd: number, bytes: Uint8Array, position: number): void {
  for (let done = 0, count; done < bytes.length; done += count) {
    count = readSync(fd, bytes, done, Math.min(bytes.length - done, LONGEST_CALL), position + done);
    if (count === 0) throw new Error('it is truncated');
  }
}

/** Writes the pieces one after another, and returns the position after them. */
export function writeAt(fd: number, position: number, ...pieces: Uint8Array[]): number {
  for (const piece of pieces) {
    for (let done = 0; done < piece.length;)
      done += writeSync(
        fd,
        piece,
        done,
        Math.min(piece.length - done, LONGEST_CALL),
        position + done,
      );
    position += piece.length;
  }
  return position;
}

export async function writeLater(fd: number, position: number, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    const length = Math.min(bytes.length - done, LONGEST_CALL);
    done += (await promisify(write)(fd, bytes, done, length, position + done)).bytesWritten;
  }
}

export const asBuffer = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

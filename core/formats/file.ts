import { fstatSync, readSync, writeSync } from 'node:fs';

export const sizeOf = (file: number): number => fstatSync(file).size;

export function readInto(file: number, bytes: Uint8Array, position: number): void {
  for (let done = 0, count; done < bytes.length; done += count) {
    count = readSync(file, bytes, done, bytes.length - done, position + done);
    if (count === 0) throw new Error('it is truncated');
  }
}

/** Up to `length` bytes from the start of a file. */
export function readHead(file: number, length = Infinity): Buffer {
  const head = Buffer.alloc(Math.min(length, sizeOf(file)));
  readInto(file, head, 0);
  return head;
}

export function writeAt(file: number, bytes: Uint8Array, position: number): void {
  for (let done = 0; done < bytes.length;)
    done += writeSync(file, bytes, done, bytes.length - done, position + done);
}

// Two ways to tell whether files are still what they were.

import { createHash, hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { InputFile } from '../formats/file';

/** Reading all of a larger input again would slow its export. */
const MOST_HASHED = 2 ** 25;
const piece = Buffer.allocUnsafe(2 ** 18);

/** Quick, and changed by any write. Copying the files or changing their permissions changes it too. */
export function stampOf(paths: string[]): string {
  const facts = paths.map((path) => {
    const { ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
    return [ino, size, mtimeNs, ctimeNs];
  });
  return hash('sha256', facts.join(';'));
}

/** The SHA-256 of their bytes. Past the first 32 MB, a file's size and time of change stand in for the rest. */
export function digestOf(paths: string[]): string {
  const digest = createHash('sha256');
  let left = MOST_HASHED;
  for (const path of paths) {
    const file = new InputFile(path);
    try {
      const length = file.reach(left);
      for (let at = 0; at < length; at += piece.length) {
        const part = piece.subarray(0, length - at);
        file.readInto(part, at);
        digest.update(part);
      }
      if (length < file.size) digest.update(`${file.size} ${statSync(path).mtimeMs}`);
      left -= length;
    } finally {
      file.close();
    }
  }
  return digest.digest('hex');
}

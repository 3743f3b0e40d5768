// NumPy's .npz: a ZIP archive of NPY files. Stillgrain's compressed form is one too.

import type { InputFile } from '../file';
import { attempt, type Contents, type Format } from '../format';
import { npy } from '../npy';
import { membersOf } from './archive';
import { HEADER } from './header';
import { openCompressed } from './read';

async function open(file: InputFile): Promise<Contents> {
  const members = await membersOf(file);
  if (members.has(HEADER)) return [await openCompressed(file, members)];
  const contents: Contents = [];
  for (const [name, member] of members) contents.push(await attempt(name, member.open));
  return contents;
}

export const npz: Format = {
  id: 'npz',
  name: 'NPZ',
  extensions: ['.npz'],
  // Documents and spreadsheets are ZIP archives too, so the first entry's name decides.
  recognises: (head) =>
    head.length > 30 &&
    head.toString('latin1', 0, 4) === 'PK\x03\x04' &&
    head.toString('latin1', 30, 30 + head.readUInt16LE(26)).endsWith('.npy'),
  holdsExif: true,
  open,
  writer: { standIn: npy },
};

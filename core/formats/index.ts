import { closeSync, openSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { withAxes } from '../array/info';
import type { Source } from '../array/source';
import { readHead } from './file';
import type { Format } from './format';
import { npy } from './npy';
import { jpeg } from './picture/jpeg';
import { png } from './picture/png';
import { webp } from './picture/webp';
import { text } from './text';

export const FORMATS: Format[] = [png, jpeg, webp, npy, text];

/** Formats that users bring and Stillgrain does not read, with a way to convert them. */
const UNREAD = [
  {
    extensions: ['.tif', '.tiff'],
    name: 'TIFF',
    advice: 'save it as PNG with Fiji, or as NPY with tifffile',
  },
  { extensions: ['.nii', '.nii.gz'], name: 'NIfTI', advice: 'save it as NPY with nibabel' },
  { extensions: ['.dcm'], name: 'DICOM', advice: 'save it as NPY with pydicom' },
  {
    extensions: ['.mat', '.h5', '.hdf5', '.npz'],
    name: 'archives of several arrays',
    advice: 'save one array as NPY',
  },
  {
    extensions: ['.heic', '.heif', '.avif'],
    name: 'HEIC or AVIF',
    advice: 'export it as PNG from your photo viewer',
  },
  {
    extensions: ['.nd2', '.czi', '.lif'],
    name: 'ND2, CZI or LIF',
    advice: "save it as PNG with Fiji's Bio-Formats",
  },
  { extensions: ['.gif', '.bmp'], name: 'GIF or BMP', advice: 'save it as PNG' },
];

const unreadFormatOf = (path: string) =>
  UNREAD.find(({ extensions }) =>
    extensions.some((extension) => path.toLowerCase().endsWith(extension)),
  );

export const formatOfName = (path: string): Format | undefined =>
  FORMATS.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()));

const formatOfContent = (file: number): Format | undefined => {
  const head = readHead(file, 16);
  return FORMATS.find((format) => format.recognises?.(head));
};

/** Whether a name is that of an image or array, including the kinds that Stillgrain cannot read. */
export const hasImageName = (path: string): boolean =>
  Boolean(formatOfName(path) ?? unreadFormatOf(path));

/** A file's format by its first bytes, whatever its name. */
export function sniff(path: string): Format | undefined {
  const file = openSync(path, 'r');
  try {
    return formatOfContent(file);
  } finally {
    closeSync(file);
  }
}

/** Content decides the format. Only text, which has no signature, goes by its name. */
function formatOf(path: string, file: number): Format {
  const format = formatOfContent(file);
  if (format) return format;
  const named = formatOfName(path);
  if (named && !named.recognises) return named;
  if (named)
    throw new Error(
      readHead(file, 1).length === 0
        ? 'it is empty'
        : `it does not begin as ${named.name} files do`,
    );
  const unread = unreadFormatOf(path);
  if (unread) throw new Error(`Stillgrain does not read ${unread.name}; ${unread.advice}`);
  throw new Error(
    `its format is unknown; Stillgrain reads ${FORMATS.map(({ name }) => name).join(', ')}`,
  );
}

export interface OpenFile extends Source {
  format: Format;
  close(): void;
}

export async function openFile(path: string, axes?: string): Promise<OpenFile> {
  if (!statSync(path).isFile()) throw new Error('it is not a file');
  const file = openSync(path, 'r');
  try {
    const format = formatOf(path, file);
    const { info, read } = await format.open(file);
    return { info: axes ? withAxes(info, axes) : info, read, format, close: () => closeSync(file) };
  } catch (error) {
    closeSync(file);
    throw error;
  }
}

export async function withFile<T>(
  path: string,
  axes: string | undefined,
  use: (file: OpenFile) => Promise<T> | T,
): Promise<T> {
  const file = await openFile(path, axes);
  try {
    return await use(file);
  } finally {
    file.close();
  }
}

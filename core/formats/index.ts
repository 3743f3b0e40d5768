// The formats, and how a name or a file's first bytes tell them apart.

import { dicom } from './dicom';
import { InputFile } from './file';
import { type Format, isWritable } from './format';
import { hdf5 } from './hdf5';
import { mat } from './mat';
import { nifti } from './nifti';
import { npy } from './npy';
import { npz } from './npz';
import { jpeg } from './picture/jpeg';
import { png } from './picture/png';
import { webp } from './picture/webp';
import { text } from './text';
import { omeTiff, tiff } from './tiff';

/** The first that fits is taken. A DICOM file may begin as a TIFF, and a MAT-file may be HDF5. */
const FORMATS: Format[] = [dicom, tiff, omeTiff, png, jpeg, webp, npy, npz, mat, hdf5, nifti, text];

export const WRITABLE = FORMATS.filter(isWritable);

/** What an output may end in. An NPZ is written only as the SVD's compressed form. */
export const OUTPUT_EXTENSIONS = [
  ...new Set([...WRITABLE, npz].flatMap(({ extensions }) => extensions)),
];

const HEAD_BYTES = 2056;

/** Formats that users bring and Stillgrain does not read, with a way to convert them. */
const UNREAD = [
  {
    name: 'HEIC or AVIF',
    extensions: ['.heic', '.heif', '.avif'],
    advice: 'export it as PNG from your photo viewer',
  },
  {
    name: 'ND2, CZI or LIF',
    extensions: ['.nd2', '.czi', '.lif'],
    advice: "save it as OME-TIFF with Fiji's Bio-Formats",
  },
  { name: 'GIF or BMP', extensions: ['.gif', '.bmp'], advice: 'save it as PNG' },
];

const unreadFormatOf = (path: string) =>
  UNREAD.find(({ extensions }) => extensions.some((each) => path.toLowerCase().endsWith(each)));

const EXTENSIONS = FORMATS.flatMap(({ extensions }) => extensions).sort(
  (a, b) => b.length - a.length,
);

/** A format's extension, in lower case, or nothing. It may have two parts, as .nii.gz does. */
export const extensionOf = (path: string): string =>
  EXTENSIONS.find((extension) => path.toLowerCase().endsWith(extension)) ?? '';

export const withoutExtension = (path: string): string =>
  path.slice(0, path.length - extensionOf(path).length);

export function formatOfName(path: string): Format | undefined {
  const extension = extensionOf(path);
  return FORMATS.find(({ extensions }) => extensions.includes(extension));
}

/** Whether a name is that of an image or array, including the kinds that Stillgrain cannot read. */
export const hasImageName = (path: string): boolean =>
  Boolean(formatOfName(path) ?? unreadFormatOf(path));

function formatOfContent(file: InputFile): Format | undefined {
  const head = file.head(HEAD_BYTES);
  return FORMATS.find((format) => format.recognises?.(head));
}

/** A file's format by its first bytes, whatever its name. */
export function sniff(path: string): Format | undefined {
  const file = new InputFile(path);
  try {
    return formatOfContent(file);
  } finally {
    file.close();
  }
}

/** Content decides the format. Only text, which has no signature, goes by its name. */
export function formatOf(file: InputFile): Format {
  const format = formatOfContent(file);
  if (format) return format;
  const named = formatOfName(file.path);
  if (named && !named.recognises) return named;
  if (named)
    throw new Error(
      file.size === 0
        ? 'it is empty'
        : `it does not begin as ${named.name} files do, so it may be truncated or damaged`,
    );
  const unread = unreadFormatOf(file.path);
  if (unread) throw new Error(`Stillgrain does not read ${unread.name}; ${unread.advice}`);
  throw new Error(
    `its format is unknown; Stillgrain reads ${FORMATS.map(({ name }) => name).join(', ')}`,
  );
}

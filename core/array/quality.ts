/** How small a file is, and how close to its input. */
export interface Quality {
  bytes: number;
  /** The input's raw samples take this many times as much. */
  ratio: number;
  /** Against the input, less alpha. Infinite if they are equal. */
  psnr: number;
}

const BYTE_UNITS = ['bytes', 'kB', 'MB', 'GB', 'TB'];

const threeFigures = (value: number): number =>
  value >= 100 ? Math.round(value) : Number(value.toPrecision(3));

export function describeBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), BYTE_UNITS.length - 1);
  return `${threeFigures(bytes / 1000 ** power)} ${BYTE_UNITS[power]}`;
}

export const describePsnr = (psnr: number): string =>
  psnr === Infinity ? 'lossless' : `${psnr.toFixed(2)} dB`;

export const describeRatio = (ratio: number): string => `${threeFigures(ratio)}:1`;

/** For example "65.1 kB, 18.1:1, 40.02 dB". */
export const describeQuality = ({ bytes, ratio, psnr }: Quality): string =>
  `${describeBytes(bytes)}, ${describeRatio(ratio)}, ${describePsnr(psnr)}`;

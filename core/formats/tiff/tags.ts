// TIFF 6.0, with its technical notes, and BigTIFF: https://libtiff.gitlab.io/libtiff/specification/

export const TAG = {
  subfileType: 254,
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  description: 270,
  stripOffsets: 273,
  orientation: 274,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripByteCounts: 279,
  xResolution: 282,
  yResolution: 283,
  planarConfiguration: 284,
  resolutionUnit: 296,
  predictor: 317,
  colourMap: 320,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileByteCounts: 325,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  chromaSubsampling: 530,
  xmp: 700,
  metamorphPlanes: 33629,
  zeissLsm: 34412,
  exif: 34665,
  icc: 34675,
  gps: 34853,
  interoperability: 40965,
  dngVersion: 50706,
  imagejCounts: 50838,
  imagejData: 50839,
};

export const TYPE = { byte: 1, ascii: 2, short: 3, long: 4, rational: 5, undefined: 7, long8: 16 };

export const PHOTOMETRIC = {
  whiteIsZero: 0,
  blackIsZero: 1,
  rgb: 2,
  palette: 3,
  cmyk: 5,
  ycbcr: 6,
};

export const COMPRESSION = { none: 1, deflate: 8 };

export const ALPHA = { premultiplied: 1, straight: 2 };

/** NumPy's kind of number for each SampleFormat. */
export const KINDS = [undefined, 'u', 'i', 'f', 'u', undefined, 'c'];

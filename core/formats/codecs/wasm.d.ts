// The parts of OpenJPEG and CharLS that are used. Their packages have no types.

interface WasmDecoder {
  getEncodedBuffer(length: number): Uint8Array;
  decode(): void;
  getDecodedBuffer(): Uint8Array;
  getFrameInfo(): { bitsPerSample: number };
  delete(): void;
}

interface OpenJpeg {
  J2KDecoder: new () => WasmDecoder;
}

interface CharLs {
  JpegLSDecoder: new () => WasmDecoder & { getInterleaveMode(): number };
}

declare module '@cornerstonejs/codec-openjpeg/decodewasmjs' {
  export default function load(options: object): Promise<OpenJpeg>;
}

declare module '@cornerstonejs/codec-charls/decodewasmjs' {
  export default function load(options: object): Promise<CharLs>;
}

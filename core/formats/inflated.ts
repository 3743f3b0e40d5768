import { closeSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { crc32, createGunzip, createInflate, createInflateRaw } from 'node:zlib';
import pLimit from 'p-limit';
import { type Bytes, type InputFile, readAt, truncated, writeAt } from './file';
import { noRoom, openTemporary } from './temporary';

const UNPACKERS = { gzip: createGunzip, zlib: createInflate, raw: createInflateRaw };
/** Deflate cannot do better: https://zlib.net/zlib_tech.html */
const DEFLATE_RATIO = 1032;
const PIECE = 2 ** 20;
/** What may follow the last sample, to fill a word. */
const PADDING = 7;
/** Up to this size, a stream is checked to its end as soon as its length is known. */
const CHECKED_AT_ONCE = 2 ** 22;

interface Packed {
  wrapping: keyof typeof UNPACKERS;
  start: number;
  length: number;
  /** For a stream that carries no checksum itself. */
  crc?: number;
}

/**
 * What a Deflate stream unpacks to. Such a stream reads only from its start, so it is unpacked as far as
 * has been asked for, into a temporary file that has no name.
 */
export class Inflated implements Bytes {
  private readonly inTurn = pLimit(1);
  private promised = Infinity;
  private failure?: Error;
  private state?: { fd: number; pieces: AsyncIterator<Buffer>; size: number; crc: number };

  constructor(
    private readonly file: InputFile,
    private readonly packed: Packed,
  ) {
    file.expect(packed.start + packed.length);
    file.onClose(() => {
      this.failure = new Error('it has been closed');
      this.rewind();
    });
  }

  async expect(length: number): Promise<void> {
    this.promise(length);
    const held = length <= CHECKED_AT_ONCE ? await this.reach(length) : length;
    if (held < length) throw truncated(length, held);
  }

  /** As `expect`, but unpacks nothing. */
  promise(length: number): void {
    const most = this.packed.length * DEFLATE_RATIO;
    if (!(length <= most))
      throw new Error(
        `it is truncated: it claims ${length} bytes, and can unpack to ${most} at most`,
      );
    this.promised = length;
  }

  async reach(end: number): Promise<number> {
    // The checksum comes last, so whoever reads the last sample waits for the stream's end.
    const goal = end + PADDING < this.promised ? end : this.promised + PIECE;
    if (goal > Math.min(this.state?.size ?? 0, this.promised))
      await this.inTurn(() => this.unpack(goal));
    return Math.min(end, this.state?.size ?? 0);
  }

  readInto = (target: Uint8Array, position: number): void =>
    readAt(this.state?.fd ?? -1, target, position);

  /** Gives up the temporary file, until the next read. */
  rewind(): void {
    if (!this.state) return;
    void this.state.pieces.return?.();
    closeSync(this.state.fd);
    this.state = undefined;
  }

  private async unpack(goal: number): Promise<void> {
    if (this.failure) throw this.failure;
    try {
      const state = (this.state ??= this.start());
      const { crc } = this.packed;
      while (state.size < goal) {
        const { done, value } = await state.pieces.next();
        if (state !== this.state) throw new Error('it has been closed');
        if (done && crc !== undefined && crc !== state.crc) throw new Error('incorrect data check');
        if (done) return;
        state.size = writeAt(state.fd, state.size, value);
        if (crc !== undefined) state.crc = crc32(value, state.crc);
      }
      if (goal > this.promised) throw new Error('it unpacks to more than its header says');
    } catch (error) {
      const { syscall, message } = error as NodeJS.ErrnoException;
      throw (this.failure = new Error(
        syscall && syscall !== 'read'
          ? noRoom('unpacked', error)
          : `its compressed data is truncated or damaged (${message})`,
      ));
    }
  }

  private start(): NonNullable<Inflated['state']> {
    const { file, packed } = this;
    function* stored() {
      for (let at = 0; at < packed.length; at += PIECE)
        yield file.read(packed.start + at, Math.min(PIECE, packed.length - at));
    }
    const fd = openTemporary();
    // It works ahead, on another thread.
    const options = { chunkSize: PIECE, highWaterMark: 4 * PIECE };
    const unpacker = UNPACKERS[packed.wrapping](options);
    // A failure comes out of the iterator.
    pipeline(Readable.from(stored(), { highWaterMark: 1 }), unpacker, () => {});
    return { fd, pieces: unpacker[Symbol.asyncIterator](), size: 0, crc: 0 };
  }
}

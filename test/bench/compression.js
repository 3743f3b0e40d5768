// Compares compressed sizes with JPEG's and WebP's at equal PSNR, on a synthetic time series and on the RGB photos
// given. Prints a JSON line for each case. Usage: npm run bench:compression -- [PHOTO…]

import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { npyHeader } from '../../core/formats/npy';
import { gaussian, photoLike, seeded } from '../support/random';
import { stillgrain } from './command';

const CODECS = {
  jpeg: (picture, quality) =>
    picture.jpeg({ quality, chromaSubsampling: '4:4:4', optimiseCoding: true }),
  webp: (picture, quality) => picture.webp({ quality, effort: 6 }),
};
const folder = mkdtempSync(join(tmpdir(), 'stillgrain-'));

function ownBytes(path, psnr, ...flags) {
  const output = join(folder, 'a.npz');
  stillgrain('svd', path, '-o', output, '--psnr', psnr, '--overwrite', ...flags);
  return statSync(output).size;
}

/** Of frames on the scale 0..255, between the two qualities that bracket the PSNR. Null if it is out of reach. */
async function codecBytes(encode, frames, raw, psnr) {
  const tryAt = async (quality) => {
    let [bytes, squares] = [0, 0];
    for (const frame of frames) {
      const picture = sharp(Uint8Array.from(frame, Math.round), { raw });
      const space = raw.channels === 1 ? 'b-w' : 'srgb';
      const file = await encode(picture.toColourspace(space), quality).toBuffer();
      const back = await sharp(file).toColourspace(space).raw().toBuffer();
      bytes += file.length;
      for (const [i, value] of frame.entries()) squares += (value - back[i]) ** 2;
    }
    return {
      quality,
      bytes,
      psnr: 10 * Math.log10((255 ** 2 * frames.length * frames[0].length) / squares),
    };
  };
  let [low, high] = [await tryAt(1), await tryAt(100)];
  if (high.psnr < psnr) return null;
  while (high.quality - low.quality > 1) {
    const middle = await tryAt((low.quality + high.quality) >> 1);
    [low, high] = middle.psnr < psnr ? [middle, high] : [low, middle];
  }
  return Math.round(
    low.bytes + ((high.bytes - low.bytes) * (psnr - low.psnr)) / (high.psnr - low.psnr),
  );
}

async function compare(name, psnr, own, frames, raw) {
  const [jpeg, webp] = [
    await codecBytes(CODECS.jpeg, frames, raw, psnr),
    await codecBytes(CODECS.webp, frames, raw, psnr),
  ];
  console.log(JSON.stringify({ case: name, psnr, stillgrain: own, jpeg, webp }));
}

/** As in calcium imaging: twenty cells that flash and fade on a still background, with camera noise. */
function flashingCells(length, side) {
  const [random, noise, background] = [seeded(1), gaussian(2), photoLike(side, side)];
  const cells = Array.from({ length: 20 }, () => ({
    x: side * random(),
    y: side * random(),
    level: 0,
  }));
  return Array.from({ length }, () => {
    for (const cell of cells) cell.level = 0.88 * cell.level + 1500 * (random() < 0.03);
    return Uint16Array.from(background, (value, i) => {
      const glow = ({ x, y, level }) =>
        level * Math.exp(-(((i % side) - x) ** 2 + (Math.floor(i / side) - y) ** 2) / 50);
      return cells.reduce((sum, cell) => sum + glow(cell), 200 + 2000 * value + 20 * noise());
    });
  });
}

const [length, side] = [300, 128];
const series = flashingCells(length, side);
const path = join(folder, 'series.npy');
writeFileSync(
  path,
  Buffer.concat([
    npyHeader([length, side, side], 'uint16'),
    ...series.map(({ buffer }) => Buffer.from(buffer)),
  ]),
);
const [low, high] = [Math.min, Math.max].map((pick) =>
  pick(...series.map((frame) => pick(...frame))),
);
const scaled = series.map((frame) =>
  Float32Array.from(frame, (value) => (255 * (value - low)) / (high - low)),
);
await compare(
  `flashing cells ${length}x${side}x${side} uint16`,
  40,
  ownBytes(path, 40, '--axes', 'TYX'),
  scaled,
  { width: side, height: side, channels: 1 },
);

for (const photo of process.argv.slice(2)) {
  const { data, info } = await sharp(photo).raw().toBuffer({ resolveWithObject: true });
  for (const psnr of [32, 36, 40, 45])
    await compare(photo, psnr, ownBytes(photo, psnr), [data], info);
}
rmSync(folder, { recursive: true });

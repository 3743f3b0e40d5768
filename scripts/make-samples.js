// Draws resources/samples from seeded random numbers, and renders the icon.

import { writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { gaussian, seeded } from '../test/support/random.js';

const [uniform, normal] = [seeded(7), gaussian(8)];
const between = (low, high) => low + (high - low) * uniform();
const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const svg = (width, height, body) =>
  sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`,
    ),
  );

/** Fluorescent cells on a 12-bit camera. */
async function cells() {
  const cell = (i) => {
    const [x, y] = [
      85 + 170 * (i % 3) + between(-30, 30),
      85 + 170 * Math.floor(i / 3) + between(-30, 30),
    ];
    const fibres = times(16, () => {
      const angle = between(0, 2 * Math.PI);
      const [u, v] = [Math.cos(angle), Math.sin(angle)];
      return `<path d="M${26 * u} ${20 * v}q${20 * u - 14 * v} ${14 * v + 12 * u} ${58 * u} ${38 * v}" stroke="#999" stroke-width="1.6" fill="none"/>`;
    });
    const spots = times(
      5,
      () =>
        `<circle cx="${between(-16, 16)}" cy="${between(-10, 10)}" r="${between(2, 4)}" fill="#fff"/>`,
    );
    return `<g transform="translate(${x} ${y}) rotate(${between(0, 180)}) scale(${between(0.8, 1.05)})">
      <ellipse rx="86" ry="60" fill="#444"/>${fibres}<ellipse rx="28" ry="21" fill="#aaa"/>${spots}</g>`;
  };
  const clean = await svg(512, 512, `<rect width="512" height="512"/>${times(9, cell)}`)
    .blur(1)
    .extractChannel(0)
    .raw()
    .toBuffer();
  const noisy = Uint16Array.from(clean, (value) =>
    Math.max(0, Math.round(600 + 10 * value + (150 + 0.2 * value) * normal())),
  );
  await sharp(noisy, { raw: { width: 512, height: 512, channels: 1 } })
    .toColourspace('grey16')
    .png()
    .toFile('resources/samples/cells.png');
}

/** A town at dusk, as a small sensor would see it. */
async function dusk() {
  const house = (i) => {
    const [x, top] = [i * 54 - 4, between(190, 300)];
    const windows = times(27, (k) =>
      uniform() < 0.5
        ? `<rect x="${x + 7 + 14 * (k % 3)}" y="${top + 12 + 20 * Math.floor(k / 3)}" width="8" height="11" fill="#f3c674"/>`
        : '',
    );
    return `<rect x="${x}" y="${top}" width="50" height="300" fill="hsl(230,22%,${between(16, 28)}%)"/>${windows}`;
  };
  const scene = `<linearGradient id="sky" x2="0" y2="1"><stop stop-color="#27356b"/><stop offset=".45" stop-color="#a8618a"/><stop offset=".7" stop-color="#eea060"/></linearGradient>
    <rect width="640" height="420" fill="url(#sky)"/><circle cx="430" cy="96" r="30" fill="#eee6d0"/>
    <path d="M0 250 90 170l70 45 90-75 120 100 110-55 160 70v165H0z" fill="#554573"/>${times(12, house)}`;
  const clean = await svg(640, 420, scene).removeAlpha().blur(0.6).raw().toBuffer();
  const noisy = Uint8ClampedArray.from(clean, (value) => value + 14 * normal());
  await sharp(noisy, { raw: { width: 640, height: 420, channels: 3 } })
    .jpeg({ quality: 97, chromaSubsampling: '4:4:4' })
    .toFile('resources/samples/dusk.jpg');
}

/** Slices through nested ellipsoids, with the Rician noise of an MRI magnitude image. */
function phantom() {
  const [depth, side] = [9, 160];
  const parts = [
    [0, 0, 0.74, 0.92, 900],
    [0, 0, 0.68, 0.86, -450],
    [0.2, 0, 0.12, 0.34, -300],
    [-0.2, 0, 0.15, 0.4, -300],
    [0, -0.5, 0.2, 0.18, 200],
    [0.1, 0.58, 0.06, 0.06, 250],
    [-0.12, 0.58, 0.04, 0.04, 250],
  ];
  const samples = Uint16Array.from({ length: depth * side * side }, (_, i) => {
    const [x, y, z] = [
      (2 * (i % side)) / side - 1,
      (2 * (Math.floor(i / side) % side)) / side - 1,
      (Math.floor(i / side ** 2) - 4) / 6,
    ];
    const value = parts.reduce(
      (sum, [u, v, a, b, level]) => sum + (Math.hypot((x - u) / a, (y - v) / b, z) < 1 ? level : 0),
      0,
    );
    return Math.round(Math.hypot(value + 50 * normal(), 50 * normal()));
  });
  const header =
    `\x93NUMPY\x01\0\x76\0{'descr': '<u2', 'fortran_order': False, 'shape': (${depth}, ${side}, ${side}), }`.padEnd(
      127,
    ) + '\n';
  writeFileSync(
    'resources/samples/phantom.npy',
    Buffer.concat([Buffer.from(header, 'latin1'), Buffer.from(samples.buffer)]),
  );
}

await cells();
await dusk();
phantom();
await sharp('resources/icon.svg', { density: 72 * 8 }).toFile('resources/icon.png');

// Prints the table of both denoisers' quality and time, with no parameters given. It needs the corpus. Arguments
// keep only the rows whose names contain one of them.

import { unnamedArray } from '../../core/array/info';
import { mean } from '../../core/noise/spectrum';
import { picturesIn } from '../support/corpus';
import { filter, gpu } from '../support/filter';
import { psnr } from '../support/measures';
import { asPhoneJpeg, spotField, withPhotons, withRician } from '../support/noises';
import { withNoise } from '../support/random';

const [set12, photos] = [await picturesIn('set12'), await picturesIn('photos')];
const decibels = (scores) => `${mean(scores).toFixed(2)} dB`;
const percent = (digits) => (scores) => `${(100 * mean(scores)).toFixed(digits)}%`;
const quality = { score: ({ clean }, result) => psnr(clean, result), show: decibels };

const white = (name, pictures) => (sigma) => ({
  ...{ name: `${name}, σ = ${sigma}`, pictures, ...quality },
  spoil: ({ clean }, i) => withNoise(clean, sigma, sigma + i),
});

function photons(peak) {
  const step = 255 / peak;
  const spoil = ({ clean }, i) =>
    withPhotons(
      clean.map((value) => value / step),
      i,
    ).map((count) => step * count);
  const name = `Set12, ${peak} photons at white`;
  const drift = (_, result, noisy) => Math.abs(mean(result) / mean(noisy) - 1);
  return [
    { name, pictures: set12, spoil, ...quality },
    { name: `${name}: the mean moves by`, pictures: set12, spoil, score: drift, show: percent(2) },
  ];
}

const spots = (height) => ({
  name: `Spots ${height}σ high: intensity kept`,
  pictures: [{ info: unnamedArray([512, 512], 'float32'), ...spotField(512, height) }],
  spoil: ({ clean }) => withNoise(clean, 1),
  score: ({ intensityOf }, result, noisy) => intensityOf(result) / intensityOf(noisy),
  show: percent(0),
});

const ROWS = [
  ...[15, 25, 50].map(white('Set12', set12)),
  ...[15, 25, 50].map(white('Colour photos', photos)),
  {
    ...{ name: 'Colour photos, as phone JPEGs', pictures: photos, ...quality },
    spoil: ({ clean, info }, i) => asPhoneJpeg(clean, info.shape, i),
  },
  ...[30, 2].flatMap(photons),
  {
    ...{ name: 'Set12, Rician σ = 25, with `--rician`', pictures: set12, ...quality },
    spoil: ({ clean }, i) => withRician(clean, 25, i),
    values: { rician: true },
  },
  { name: 'Set12, with no noise added', pictures: set12, spoil: ({ clean }) => clean, ...quality },
  ...[2, 3, 5].map(spots),
];

const print = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const wanted = process.argv.slice(2);
print(gpu.info.adapter, 'Noisy', '`nlm`', '`denoise`', '`nlm`, time', '`denoise`, time');
print('---', ...Array(5).fill('--:'));
for (const { name, pictures, spoil, score, show, values } of ROWS) {
  if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
  const noisy = await Promise.all(pictures.map(spoil));
  const scores = [pictures.map((picture, i) => score(picture, noisy[i], noisy[i]))];
  const times = [];
  for (const op of ['nlm', 'denoise']) {
    const run = (i) => filter(pictures[i].info, noisy[i], [{ op, ...values }]);
    await run(0);
    const [results, began] = [[], performance.now()];
    for (const i of pictures.keys()) results.push((await run(i)).samples);
    times.push(`${Math.round((performance.now() - began) / pictures.length)} ms`);
    scores.push(results.map((result, i) => score(pictures[i], result, noisy[i])));
  }
  print(name, ...scores.map(show).map((text) => text.replace('Infinity dB', '')), ...times);
}
process.exit();

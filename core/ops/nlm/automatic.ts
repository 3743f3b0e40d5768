// The values with the best mean PSNR in a grid search on Set12 with white noise of σ = 5 to 75.
// `noise` is σ over the range that holds 98% of the noisy samples; pure noise has 0.215.
// h is in units of σ, and b of σ².
const TABLE = [
  { noise: 0.028, patchSigma: 0.8, h: 1.35, b: 1.7 },
  { noise: 0.05, patchSigma: 1.0, h: 1.2, b: 2.2 },
  { noise: 0.071, patchSigma: 1.25, h: 1.05, b: 2.35 },
  { noise: 0.105, patchSigma: 1.5, h: 0.85, b: 2.4 },
  { noise: 0.129, patchSigma: 1.9, h: 0.75, b: 2.3 },
  { noise: 0.158, patchSigma: 2.5, h: 0.62, b: 2.3 },
  { noise: 0.182, patchSigma: 2.8, h: 0.57, b: 2.2 },
];

// The same for cubes, over MRI of a human and of a monkey, thick slices, and two phantoms, at σ = 5 to 50.
const VOLUME_TABLE = [
  { noise: 0.022, patchSigma: 0.9, h: 1.15, b: 3 },
  { noise: 0.05, patchSigma: 1.2, h: 0.82, b: 2.7 },
  { noise: 0.091, patchSigma: 1.4, h: 0.68, b: 2.4 },
  { noise: 0.143, patchSigma: 1.6, h: 0.48, b: 2.4 },
];

type Row = (typeof TABLE)[number];

/** The row, between the table's own, that has this value in a rising column. */
function rowAt(column: 'noise' | 'patchSigma', value: number, volume: boolean): Row {
  const table = volume ? VOLUME_TABLE : TABLE;
  const below = table.findLast((row) => row[column] <= value) ?? table[0]!;
  const above = table.find((row) => row[column] > value) ?? below;
  const along = above === below ? 0 : (value - below[column]) / (above[column] - below[column]);
  const at = (name: keyof Row) => below[name] + along * (above[name] - below[name]);
  return { noise: at('noise'), patchSigma: at('patchSigma'), h: at('h'), b: at('b') };
}

/**
 * More components make a distance surer, so on Kodak photographs it was best to narrow both the patch
 * and the weights by about this much.
 */
const narrowing = (components: number): number => components ** -0.22;

export const patchSigmaFor = (noise: number, components: number, volume: boolean): number =>
  Math.round(100 * rowAt('noise', noise, volume).patchSigma * narrowing(components)) / 100;

/** The values that go with a patch sigma. Going by it alone lets σ and σp fix the whole filter for a batch. */
export function tuningFor(patchSigma: number, components: number, volume: boolean) {
  const { noise, h, b } = rowAt('patchSigma', patchSigma / narrowing(components), volume);
  const sides = volume
    ? { patch: noise < 0.115 ? 3 : 5, search: 7 }
    : {
        patch: Math.min(2 * Math.round(1.75 * patchSigma) + 1, components > 1 ? 7 : 9),
        search: noise < 0.085 ? 9 : noise < 0.14 ? 11 : 13,
      };
  return { ...sides, h: h * narrowing(components), b };
}

/** A seeded source of uniform numbers in [0, 1): the mulberry32 generator. */
export function seeded(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A seeded source of standard normal numbers. */
export function gaussian(seed) {
  const uniform = seeded(seed);
  return () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
}

export function withNoise(clean, sigma, seed = 1) {
  const normal = gaussian(seed);
  return Float32Array.from(clean, (value) => value + sigma * normal());
}

/** A plane in 0..1 with a photograph's 1/f spectrum, plus a little sensor noise. */
export function photoLike(width, height, seed = 1) {
  const normal = gaussian(seed);
  const plane = new Float64Array(width * height);
  let octaves = 0;
  for (let cell = 1; cell <= Math.max(width, height); cell *= 2, octaves++) {
    const pitch = Math.ceil(width / cell) + 1;
    const grid = Float64Array.from({ length: pitch * (Math.ceil(height / cell) + 1) }, normal);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const at = Math.floor(y / cell) * pitch + Math.floor(x / cell);
        const u = (x % cell) / cell;
        const v = (y % cell) / cell;
        plane[y * width + x] +=
          (1 - v) * ((1 - u) * grid[at] + u * grid[at + 1]) +
          v * ((1 - u) * grid[at + pitch] + u * grid[at + pitch + 1]);
      }
    }
  }
  const gain = 0.2 / Math.sqrt(octaves);
  return Float32Array.from(plane, (value) =>
    Math.min(Math.max(0.5 + gain * value + 0.01 * normal(), 0), 1),
  );
}

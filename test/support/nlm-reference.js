/**
 * Non-local means in float64, term by term from its definition.
 *
 * `components` are planes that share one weight. Their squared differences are summed and divided by
 * `divisor`. Returns a function from a pixel to its filtered components.
 */
export function nlmReference(
  components,
  width,
  { patch, patchSigma, search, h, b = 0, divisor = 1, hidden },
) {
  const height = components[0].length / width;
  const radius = (patch - 1) / 2;
  const reach = search === 'all' ? Math.max(width, height) : (search - 1) / 2;
  const usable = components[0].map(
    (_, i) => !hidden?.[i] && components.every((plane) => Number.isFinite(plane[i])),
  );
  const present = (x, y) => x >= 0 && y >= 0 && x < width && y < height && usable[y * width + x];
  const taps = [];
  for (let oy = -radius; oy <= radius; oy++) {
    for (let ox = -radius; ox <= radius; ox++) {
      const g =
        Math.exp(-(ox * ox + oy * oy) / (2 * patchSigma ** 2)) / (2 * Math.PI * patchSigma ** 2);
      taps.push({ ox, oy, g });
    }
  }

  return (x, y) => {
    if (!present(x, y)) return components.map((plane) => plane[y * width + x]);
    const sums = components.map(() => 0);
    let total = 0;
    for (let v = Math.max(y - reach, 0); v <= Math.min(y + reach, height - 1); v++) {
      for (let u = Math.max(x - reach, 0); u <= Math.min(x + reach, width - 1); u++) {
        if (!present(u, v)) continue;
        let d = 0;
        for (const { ox, oy, g } of taps) {
          if (!present(x + ox, y + oy) || !present(u + ox, v + oy)) continue;
          for (const plane of components) {
            d += g * (plane[(y + oy) * width + x + ox] - plane[(v + oy) * width + u + ox]) ** 2;
          }
        }
        const w = Math.exp(-Math.max(d / divisor - b, 0) / h ** 2);
        total += w;
        for (let c = 0; c < sums.length; c++) sums[c] += w * components[c][v * width + u];
      }
    }
    return sums.map((sum) => sum / total);
  };
}

/** The whole result, with the components interleaved. */
export function nlmReferenceImage(components, width, options) {
  const at = nlmReference(components, width, options);
  return Array.from(components[0], (_, i) => at(i % width, Math.floor(i / width))).flat();
}

/** The offsets in a square, or in a cube. */
function offsetsWithin(radius, volume) {
  const along = Array.from({ length: 2 * radius + 1 }, (_, i) => i - radius);
  return (volume ? along : [0]).flatMap((oz) =>
    along.flatMap((oy) => along.map((ox) => [ox, oy, oz])),
  );
}

/**
 * Non-local means in float64, term by term from its definition.
 *
 * `components` are images, or stacks of `depth` planes, that share one weight. Their squared differences
 * are summed and divided by `divisor`. Returns a function from a pixel to its filtered components.
 */
export function nlmReference(
  components,
  width,
  { patch, patchSigma, search, h, b = 0, divisor = 1, hidden, volume, depth = 1 },
) {
  const height = components[0].length / width / depth;
  const reach = search === 'all' ? Math.max(width, height, depth) : (search - 1) / 2;
  const usable = components[0].map(
    (_, i) => !hidden?.[i] && components.every((plane) => Number.isFinite(plane[i])),
  );
  const indexOf = (x, y, z) => (z * height + y) * width + x;
  const present = (x, y, z) =>
    x >= 0 && y >= 0 && x < width && y < height && usable[indexOf(x, y, z)];
  const taps = offsetsWithin((patch - 1) / 2, volume).map(([ox, oy, oz]) => ({
    ...{ ox, oy, oz },
    g:
      Math.exp(-(ox * ox + oy * oy + oz * oz) / (2 * patchSigma ** 2)) /
      (2 * Math.PI * patchSigma ** 2),
  }));
  const window = offsetsWithin(reach, volume);

  return (x, y, z = 0) => {
    if (!present(x, y, z)) return components.map((plane) => plane[indexOf(x, y, z)]);
    const sums = components.map(() => 0);
    let total = 0;
    for (const [dx, dy, dz] of window) {
      const [u, v, w] = [x + dx, y + dy, z + dz];
      if (!present(u, v, w)) continue;
      let d = 0;
      for (const { ox, oy, oz, g } of taps) {
        if (!present(x + ox, y + oy, z + oz) || !present(u + ox, v + oy, w + oz)) continue;
        const [p, q] = [indexOf(x + ox, y + oy, z + oz), indexOf(u + ox, v + oy, w + oz)];
        for (const plane of components) d += g * (plane[p] - plane[q]) ** 2;
      }
      const weight = Math.exp(-Math.max(d / divisor - b, 0) / h ** 2);
      total += weight;
      for (let c = 0; c < sums.length; c++) sums[c] += weight * components[c][indexOf(u, v, w)];
    }
    return sums.map((sum) => sum / total);
  };
}

/** The whole result, with the components interleaved. */
export function nlmReferenceImage(components, width, options) {
  const at = nlmReference(components, width, options);
  const area = components[0].length / (options.depth ?? 1);
  return Array.from(components[0], (_, i) =>
    at(i % width, Math.floor((i % area) / width), Math.floor(i / area)),
  ).flat();
}

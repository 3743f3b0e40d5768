/** `[level, radii, centre]`, in a cube from −1 to 1. */
const ELLIPSOIDS = [
  [200, [0.72, 0.9, 0.85], [0, 0, 0]],
  [-130, [0.64, 0.82, 0.77], [0, 0, 0]],
  [-50, [0.14, 0.32, 0.3], [0.24, 0, 0.1]],
  [-50, [0.17, 0.38, 0.36], [-0.22, 0.05, 0]],
  [45, [0.22, 0.2, 0.4], [0, -0.5, -0.15]],
  [80, [0.08, 0.08, 0.08], [0.1, 0.58, 0.2]],
  [60, [0.05, 0.05, 0.5], [-0.2, 0.55, 0]],
];

/** A head of ellipsoids with some shading, in 0..255, as ZYX. */
export const phantom = (side) =>
  Float32Array.from({ length: side ** 3 }, (_, i) => {
    const at = [1, side, side ** 2].map((step) => (2 * (Math.floor(i / step) % side)) / side - 1);
    const inside = ([, radii, centre]) =>
      Math.hypot(...at.map((x, k) => (x - centre[k]) / radii[k])) < 1;
    const level = ELLIPSOIDS.filter(inside).reduce((sum, [each]) => sum + each, 20);
    return level * (1 + 0.1 * at[0] * at[2]);
  });

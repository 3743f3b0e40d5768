import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countOf } from '../../core/array/info';
import { mean } from '../../core/ops/mean';
import { tilingFor } from '../../core/recipe/tiling';
import { infoOf } from '../support/files';

const MB = 2 ** 20;
const adapter = (memory, binding = 128 * MB) => ({
  memory,
  limits: { maxStorageBufferBindingSize: binding },
});

function planOf(axes, shape, ...sizes) {
  const array = infoOf(axes, shape, 'float32');
  return { array, steps: sizes.map((size) => ({ op: 'mean', ...mean.resolve({ size }, array) })) };
}

describe('the planner', () => {
  it('keeps to the budget and the binding limit, with exactly the halo of all steps', () =>
    fc.assert(
      fc.property(
        fc.array(fc.integer({ min: 1, max: 600 }), { minLength: 1, maxLength: 4 }),
        fc.array(fc.constantFrom(1, 3, 5, 9), { minLength: 1, maxLength: 2 }),
        fc.integer({ min: 64, max: 4096 }),
        (shape, sizes, megabytes) => {
          const plan = planOf('TZYX'.slice(-shape.length), shape, ...sizes);
          const { tile, input, bytes } = tilingFor(plan, adapter(megabytes * MB));
          const halos = sizes.reduce((sum, size) => sum + size - 1, 0);
          expect(input).toEqual(tile.map((length, i) => Math.min(length + halos, shape[i])));
          expect(bytes).toBeLessThanOrEqual(megabytes * MB);
          expect(4 * countOf(input)).toBeLessThanOrEqual(128 * MB);
        },
      ),
    ));

  it.each([32, 320, 320_000])(
    'reads a series of %d volumes less than one and a half times over',
    (times) => {
      const { tile, input } = tilingFor(
        planOf('TZYX', [times, 64, 256, 256], 3),
        adapter(128 * MB),
      );
      expect(tile[3]).toBe(256);
      expect(countOf(input) / countOf(tile)).toBeLessThan(1.5);
    },
  );

  it('keeps the runs long in the order that is written too', () => {
    const plan = planOf('TZYX', [300, 97, 115, 97], 3);
    expect(tilingFor(plan, adapter(1024 * MB), { order: 'XYZT' }).tile[0]).toBe(300);
  });

  it('refuses a budget too small for one halo, and names one that does', () => {
    const plan = planOf('TZYX', [64, 64, 256, 256], 31);
    let megabytes;
    try {
      tilingFor(plan, adapter(8 * MB));
    } catch ({ message }) {
      megabytes = Number(/--gpu-memory (\d+)MB/.exec(message)[1]);
    }
    expect(tilingFor(plan, adapter(megabytes * MB)).waste).toBeLessThan(20);
  });

  it('says so if no budget would do', () =>
    expect(() => tilingFor(planOf('ZYX', [900, 900, 900], 501), adapter(1024 * MB))).toThrow(
      'buffers of this GPU',
    ));
});

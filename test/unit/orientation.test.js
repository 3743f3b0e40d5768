import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeLength } from '../../core/array/calibration';
import { CUTS, orientationOf, ORDERS, turned } from '../../core/array/orientation';

describe('a plane on the screen', () => {
  it('shows a patient the same way, however the volume is stored', () => {
    const sign = fc.constantFrom(-1, 1);
    const storage = [
      fc.constantFrom(...ORDERS),
      fc.tuple(sign, sign, sign),
      fc.constantFrom(...CUTS),
    ];
    return fc.assert(
      fc.property(...storage, (order, signs, cut) => {
        // Each axis is a little oblique.
        const affine = [0, 1, 2].map((row) => [
          ...signs.map((each, axis) => (order[axis] === 'XYZ'[row] ? each * (axis + 1) : 0.1)),
          0,
        ]);
        const found = orientationOf({ affine }, cut);
        const [across, down] = [0, 1].map((i) => 'XYZ'.indexOf(found.order[i]));
        const towards = (axis, stretch) =>
          ['LR', 'PA', 'IS']['XYZ'.indexOf(order[axis])][Number(signs[axis] * stretch > 0)];
        expect(['RLAP', 'RLSI', 'APSI']).toContain(found.sides);
        expect(towards(across, found.stretch.x) + towards(down, found.stretch.y)).toBe(
          found.sides[1] + found.sides[3],
        );
        expect([...found.order.slice(0, 2)].sort().join('')).toBe(cut);
      }),
    );
  });

  it('has true proportions, and a scale only where there is a unit and both spacings', () => {
    const spacing = { X: 0.25, Y: 0.25, Z: 1 };
    expect(orientationOf({ spacing, spacingUnit: 'um' }, 'YZ')).toEqual({
      order: 'YZX',
      stretch: { x: 1, y: 4 },
      pitch: 0.25,
    });
    expect(orientationOf({ spacing }, 'XY', true)).toEqual({
      order: 'XYZ',
      stretch: { x: 1, y: -1 },
    });
    expect(orientationOf({ spacing: { X: 2, Y: 2 }, spacingUnit: 'mm' }, 'XZ')).toEqual({
      order: 'XZY',
      stretch: { x: 1, y: 1 },
    });
    expect(turned({ axes: 'TZYXC' }, 'YZX').axes).toBe('TYXZC');
  });

  it.each([
    [0.5, 'um', '500 nm'],
    [2000, 'um', '2 mm'],
    [20, 'um', '20 µm'],
    [0.2, 'in', '0.2 in'],
    [5, 'furlong', '5 furlong'],
  ])('labels a bar of %d %s as %s', (length, unit, label) =>
    expect(describeLength(length, unit)).toBe(label),
  );
});

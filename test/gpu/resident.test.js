import { describe, expect, it } from 'vitest';
import { Resident } from '../../core/algebra/resident';
import { gpu } from '../support/gpu';

const ramp = (length) => Float32Array.from({ length }, (_, i) => i);
const valuesOf = async (array) => Array.from(await array.download());

describe('an array on the GPU', () => {
  it('shares its samples with a reshape, but not with a copy or a block', () =>
    gpu.job(async (job) => {
      const array = await Resident.upload(job, ramp(12), [2, 3], 'complex');
      const [flat, copy, top] = [
        array.reshape([6]),
        array.copy(),
        await array.block([0, 0], [1, 3]),
      ];
      await array.setBlock(
        [0, 1],
        [2, 2],
        await Resident.upload(job, Float32Array.of(-1, -2), [2, 1]),
      );
      expect(flat.buffer).toBe(array.buffer);
      expect(await valuesOf(flat)).toEqual([0, 1, -1, 0, 4, 5, 6, 7, -2, 0, 10, 11]);
      expect(await valuesOf(copy)).toEqual([...ramp(12)]);
      expect(await valuesOf(top)).toEqual([...ramp(6)]);
      expect(Array.from(await array.at(1, 2))).toEqual([10, 11]);
    }));

  it('takes a block of five axes, and a value that is itself', () =>
    gpu.job(async (job) => {
      const array = await Resident.upload(job, ramp(48), [2, 2, 2, 2, 3]);
      await array.setBlock([0, 0, 0, 0, 0], array.shape, array);
      expect(await valuesOf(await array.block([1, 0, 1, 1, 1], [2, 2, 2, 2, 3]))).toEqual([
        34, 35, 46, 47,
      ]);
    }));

  it.each([
    [[0, 3], [], { isEmpty: true, isScalar: false, isVector: false }, true],
    [[], [NaN], { isEmpty: false, isScalar: true, isVector: false }, true],
    [[1, 3, 1], [NaN, 0, NaN], { isEmpty: false, isScalar: false, isVector: true }, false],
    [[2, 2], [NaN, NaN, NaN, NaN], { isEmpty: false, isScalar: false, isVector: false }, true],
  ])('knows what it is with the shape %j', (shape, values, facts, isAllNaN) =>
    gpu.job(async (job) => {
      const array = await Resident.upload(job, Float32Array.from(values), shape);
      expect(array).toMatchObject(facts);
      expect(await array.isAllNaN()).toBe(isAllNaN);
      expect(await valuesOf(array.copy())).toEqual(values);
    }),
  );

  it('refuses a bad block or shape, and names both shapes', () =>
    gpu.job(async (job) => {
      const array = await Resident.upload(job, ramp(6), [2, 3]);
      await expect(array.block([1, 2], [2, 1])).rejects.toThrow(
        '(1, 2) to (2, 1) is not a block of the shape (2, 3)',
      );
      await expect(array.block([0, 0], [3, 3])).rejects.toThrow('not a block');
      await expect(array.at(-1, 0)).rejects.toThrow('not a block');
      await expect(array.setBlock([0, 0], [2, 2], array)).rejects.toThrow('(2, 2) and (2, 3)');
      expect(() => array.reshape([4, 2])).toThrow('(2, 3) cannot become (4, 2)');
    }));
});

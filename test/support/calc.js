import { expect } from 'vitest';
import { unnamedArray } from '../../core/array/info';
import { sourceOf } from './arrays';
import { floatsOf } from './calc-reference';
import { filter } from './gpu';
import { maxAbs } from './measures';

export const TOLERANCE = 2e-5;

const infoFor = (array) =>
  array.info ?? unnamedArray(array.shape, array.isComplex ? 'complex64' : 'float32');
const samplesFor = (array) => array.samples ?? Float32Array.from(floatsOf(array));

/** Each input is a reference array, or an `info` with its `samples`. The first is the one that is processed. */
export function calculate(expression, inputs, options = {}) {
  const [[input, own], ...others] = Object.entries(inputs);
  const step = {
    op: 'calc',
    expression,
    input,
    files: Object.fromEntries(others.map(([name]) => [name, name])),
  };
  const files = others.map(([name, array]) => [
    name,
    sourceOf(infoFor(array), () => samplesFor(array)),
  ]);
  return filter(infoFor(own), samplesFor(own), [step], {
    ...options,
    files: Object.fromEntries(files),
  });
}

export async function expectResult(expression, inputs, expected, options) {
  const { info, samples } = await calculate(expression, inputs, options);
  const floats = floatsOf(expected);
  expect([info.shape, info.dtype], expression).toEqual([
    expected.shape,
    expected.isComplex ? 'complex64' : 'float32',
  ]);
  const largest = floats.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  expect(maxAbs(samples, floats), expression).toBeLessThanOrEqual(TOLERANCE * largest);
}

import { compile, inputsOf } from '../../core/algebra/compile';
import { Resident } from '../../core/algebra/resident';
import { countOf, unnamedArray } from '../../core/array/info';
import { groupsFor } from '../../core/gpu/job';
import { itemKernel } from '../../core/gpu/tensor';
import { interpret } from '../../core/ops/calc/interpret';
import { parse } from '../../core/ops/calc/syntax';
import { dftAt, EACH, REDUCTIONS } from '../support/calc-reference';
import { seeded } from '../support/random';
import { medianTime } from './timing';

const TOLERANCE = 2e-5;

function noise(shape, kind, seed) {
  const [random, parts] = [seeded(seed), kind === 'complex' ? 2 : 1];
  const floats = new Float32Array(parts * countOf(shape));
  for (let i = 0; i < floats.length; i++) floats[i] = 2 * random() - (parts - 1);
  const at = (...index) => {
    const first = parts * index.reduce((flat, each, i) => flat * shape[i] + each, 0);
    return [floats[first], parts > 1 ? floats[first + 1] : 0];
  };
  return {
    info: unnamedArray(shape, parts > 1 ? 'complex64' : 'float32'),
    shape,
    kind,
    floats,
    at,
  };
}

/** As with an export's tile, the job ends once its work is submitted, and the wait comes after. */
const timeJob = (gpu, work) =>
  medianTime(async () => {
    await gpu.job(async (job) => (await work(job), job.submit()));
    await gpu.device.queue.onSubmittedWorkDone();
  });

/** The expression is compiled once, as JAX's is. `expected` gives one sample from the inputs' `at`. */
function measure(gpu, expression, kind, shapes, expected) {
  const arrays = Object.entries(shapes).map(([name, shape], i) => [
    name,
    noise(shape, kind, i + 1),
  ]);
  const { node } = interpret(
    parse(expression),
    new Map(arrays.map(([name, { info }]) => [name, info])),
  );
  const schedule = compile(node, gpu.info);

  // The outer job holds the inputs while each inner one calculates.
  return gpu.job(async (holder) => {
    const held = {};
    for (const [name, { floats, shape }] of arrays)
      held[name] = await Resident.upload(holder, floats, shape, kind);
    await holder.finish();
    const buffers = inputsOf(node).map(({ name }) => held[name].buffer);
    const ms = await timeJob(gpu, (job) => schedule.run(job, buffers));

    const readers = Object.fromEntries(arrays.map(([name, { at }]) => [name, at]));
    const pairs = await gpu.job(async (job) => {
      const buffer = await schedule.run(job, buffers);
      const [result, found] = [new Resident(job, buffer, node.shape, node.kind), []];
      for (const share of [0, 0.37, 0.999999]) {
        const index = node.shape.map((length) => Math.floor(share * length));
        const [re, im = 0] = await result.at(...index);
        found.push([[re, im], expected(readers, ...index)]);
      }
      return found;
    });
    const largest = Math.max(...pairs.map(([, right]) => EACH.abs(right)));
    const error = Math.max(...pairs.map((pair) => EACH.abs(EACH['-'](...pair)))) / largest;
    if (!(error < TOLERANCE)) throw new Error(`the result is wrong by ${error}`);
    return { ms, steps: schedule.steps.length, max_error: Number(error.toPrecision(2)) };
  });
}

const line = (length, valueAt) => Array.from({ length }, (_, i) => valueAt(i));
const sum = (length, valueAt) => REDUCTIONS.sum(line(length, valueAt));

const correlate = (n) => ({
  name: `correlate 5x31x${n}x${n}`,
  heavy: n > 64,
  measure: (gpu) =>
    measure(
      gpu,
      'sum(z * conj(x) * y, axis=1) / (sum(abs2(x), axis=0) + 1e-4)',
      'complex',
      { z: [5, 31, n, n], x: [31, n, n], y: [n, n] },
      ({ z, x, y }, scale, ...pixel) => {
        const response = sum(31, (c) =>
          EACH['*'](z(scale, c, ...pixel), EACH.conj(x(c, ...pixel))),
        );
        const [energy] = sum(31, (c) => [EACH.abs2(x(c, ...pixel)), 0]);
        return EACH['/'](EACH['*'](response, y(...pixel)), [energy + 1e-4, 0]);
      },
    ),
});

const fft2 = (rows, columns) => ({
  name: `fft2 ${rows}x${columns}`,
  heavy: rows > 512,
  measure: (gpu) =>
    measure(gpu, 'fft2(a)', 'complex', { a: [rows, columns] }, ({ a }, v, u) =>
      dftAt(
        line(rows, (y) =>
          dftAt(
            line(columns, (x) => a(y, x)),
            u,
          ),
        ),
        v,
      ),
    ),
});

const SIDE = 8192;

/** WebGPU's own copy between buffers is several times slower than this. */
const COPY = itemKernel(
  'bare copy',
  `struct Params {
  firstGroup: u32,
}
@group(0) @binding(1) var<storage, read> input: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> output: array<vec4f>;
@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  output[itemIndex(id)] = input[itemIndex(id)];
}`,
);

/** A copy of the same bytes is timed beside it. */
async function chain(gpu) {
  const shapes = { a: [SIDE, SIDE], b: [SIDE, SIDE], c: [SIDE, SIDE] };
  const found = await measure(
    gpu,
    'sqrt(a * a + b) / (c + 1) - 0.5',
    'real',
    shapes,
    (arrays, y, x) => {
      const [a, b, c] = Object.values(arrays).map((at) => at(y, x)[0]);
      return [Math.sqrt(a * a + b) / (c + 1) - 0.5, 0];
    },
  );
  const bytes = 2 * 4 * SIDE ** 2;
  const copyMs = await gpu.job(async (holder) => {
    const buffers = [holder.buffer(bytes), holder.buffer(bytes)];
    return timeJob(gpu, (job) =>
      job.run(COPY, { params: {}, buffers, groups: groupsFor(bytes / 16) }),
    );
  });
  return { ...found, share_of_copy_speed: Number((copyMs / found.ms).toPrecision(3)) };
}

const total = (gpu) =>
  measure(gpu, 'sum(a)', 'real', { a: [1e4, 1e4] }, ({ a }) =>
    sum(1e4, (y) => {
      let row = 0;
      for (let x = 0; x < 1e4; x++) row += a(y, x)[0];
      return [row, 0];
    }),
  );

const matmul = (gpu) =>
  measure(gpu, 'a @ a', 'real', { a: [4096, 4096] }, ({ a }, y, x) =>
    sum(4096, (k) => EACH['*'](a(y, k), a(k, x))),
  );

export const CALC_CASES = [
  ...[64, 1024].map(correlate),
  ...[
    [512, 512],
    [1080, 1920],
    [4096, 4096],
    [3000, 4000],
    [2003, 3001],
  ].map((shape) => fft2(...shape)),
  { name: `elementwise ${SIDE}x${SIDE}`, heavy: true, measure: chain },
  { name: 'sum 10000x10000', heavy: true, measure: total },
  { name: 'matmul 4096 f32', heavy: true, measure: matmul },
];

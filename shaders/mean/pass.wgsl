// What the passes of the mean share. A pass sees its tile as [outer][the axes that it averages][inner].
// Its `Params` has `inner`, `outer`, `lanes` and `gain`.

@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;
// Becomes 1 if a sample is missing, which makes the output meaningless.
@group(0) @binding(3) var<storage, read_write> foundGap: atomic<u32>;

var<private> largestBits = 0u;

struct Place {
  inner: i32,
  block: i32,
  outer: i32,
  isUsed: bool,
}

// Neighbouring blocks run side by side, each in `lanes` invocations, so that the cache holds what they share.
// One that is not used gets a place that can be read.
fn placeOf(index: i32, blocks: i32) -> Place {
  let chunk = index / params.lanes / blocks;
  let chunks = (params.inner + params.lanes - 1) / params.lanes;
  let inner = chunk % chunks * params.lanes + index % params.lanes;
  let outer = chunk / chunks;
  let isUsed = inner < params.inner && outer < params.outer;
  return Place(min(inner, params.inner - 1), index / params.lanes % blocks, min(outer, params.outer - 1), isUsed);
}

fn load(index: i32) -> f32 {
  let bits = input[index];
  largestBits = max(largestBits, bits << 1);
  return bitcast<f32>(bits);
}

fn reportGaps() {
  if (isMissing(largestBits >> 1)) { atomicStore(&foundGap, 1u); }
}

// How many of the `side` indices from `first` lie inside.
fn countInside(first: i32, side: i32, length: i32) -> f32 {
  return f32(min(first + side, length) - max(first, 0));
}

// `sum` is of samples times `gain`, a power of two that keeps it from overflowing.
fn meanOf(sum: f32, count: f32) -> f32 {
  let largest = LARGEST_FLOAT * params.gain;
  return clamp(quotient(sum, count), -largest, largest) * (1 / params.gain);
}


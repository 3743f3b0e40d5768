// Shrinks one group of patches in a 3-D transform, and adds what it took away to `sums`. Sums are integers, so
// their order does not matter. A workgroup does one group, and its invocations take in turn a pixel of every
// patch, some rows and some columns.

struct Params {
  thresholds: array<vec4f, 16>, // for each column of a patch's spectrum, 1 / the energy at which half is kept
  meanLayer: f32, // multiplies those in the layer that is the mean of the patches
  rowStride: i32,
  planeStride: i32,
  component: i32, // where its planes start
  firstGroup: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> matches: array<i32>;
@group(0) @binding(2) var<storage, read> noisy: array<f32>;
@group(0) @binding(3) var<storage, read> pilot: array<f32>;
@group(0) @binding(4) var<storage, read_write> sums: array<atomic<i32>>;
// Of the patches whose corner each pixel is.
@group(0) @binding(5) var<storage, read_write> weights: array<atomic<i32>>;

// Nine floats to a row put both rows and columns on different memory banks.
const PITCH = 9u;
const LAYER = 8 * PITCH;
// In units of σ. With FINENESS, it keeps the sums within 32 bits.
const MOST_REMOVED = 32f;
const ROOT_HALF = 0.70710678;
const RANK_FALLOFF = 0.4;

alias Stack = array<f32, GROUP>;
alias Line = array<f32, 8>;

var<workgroup> cells: array<f32, GROUP * LAYER>;
var<workgroup> keptTotal: atomic<u32>;

// The Haar transform across the patches: neighbours in the list are paired, and their sums go on to the next level.
fn haar(stack: Stack) -> Stack {
  var tree: array<f32, 2 * GROUP>;
  var spectrum: Stack;
  for (var k = 0; k < GROUP; k++) { // unroll
    tree[GROUP + k] = stack[k];
  }
  for (var i = 0; i < NODES; i++) { // unroll
    const node = NODES - i;
    tree[node] = ROOT_HALF * (tree[2 * node] + tree[2 * node + 1]);
    spectrum[node] = ROOT_HALF * (tree[2 * node] - tree[2 * node + 1]);
  }
  spectrum[0] = tree[1];
  return spectrum;
}

fn inverseHaar(spectrum: Stack) -> Stack {
  var tree: array<f32, 2 * GROUP>;
  var stack: Stack;
  tree[1] = spectrum[0];
  for (var i = 0; i < NODES; i++) { // unroll
    const node = i + 1;
    tree[2 * node] = ROOT_HALF * (tree[node] + spectrum[node]);
    tree[2 * node + 1] = ROOT_HALF * (tree[node] - spectrum[node]);
  }
  for (var k = 0; k < GROUP; k++) { // unroll
    stack[k] = tree[GROUP + k];
  }
  return stack;
}

fn transformed(line: Line, inverse: bool) -> Line {
  var result: Line;
  for (var k = 0; k < 8; k++) { // unroll
    var sum = 0f;
    for (var i = 0; i < 8; i++) { // unroll
      const taps = vec2f(FORWARD[8 * k + i], INVERSE[8 * k + i]);
      if (!inverse && taps.x != 0) { sum = fma(taps.x, line[i], sum); }
      if (inverse && taps.y != 0) { sum = fma(taps.y, line[i], sum); }
    }
    result[k] = sum;
  }
  return result;
}

fn readLine(first: u32, step: u32) -> Line {
  var line: Line;
  for (var i = 0; i < 8; i++) { // unroll
    line[i] = cells[first + i * step];
  }
  return line;
}

fn writeLine(first: u32, step: u32, line: Line) {
  for (var i = 0; i < 8; i++) { // unroll
    cells[first + i * step] = line[i];
  }
}

fn transformRows(thread: u32, inverse: bool) {
  workgroupBarrier();
  for (var turn = 0u; turn < TURNS; turn++) {
    let first = (64 * turn + thread) * PITCH;
    writeLine(first, 1, transformed(readLine(first, 1), inverse));
  }
  workgroupBarrier();
}

fn cellOf(thread: u32) -> u32 {
  return thread / 8 * PITCH + thread % 8;
}

fn columnOf(thread: u32, turn: u32) -> u32 {
  return (8 * turn + thread / 8) * LAYER + thread % 8;
}

fn pixelOf(thread: u32) -> i32 {
  return params.component + i32(thread / 8) * params.rowStride + i32(thread % 8);
}

// Leaves the group in `cells`, with only its columns still to transform.
fn load(group: u32, thread: u32, fromPilot: bool) {
  var stack: Stack;
  for (var k = 0; k < GROUP; k++) { // unroll
    let index = max(matches[group * GROUP + k], 0) + pixelOf(thread);
    if (fromPilot) { stack[k] = pilot[index]; } else { stack[k] = noisy[index]; }
  }
  stack = haar(stack);
  for (var k = 0; k < GROUP; k++) { // unroll
    cells[k * LAYER + cellOf(thread)] = stack[k];
  }
  transformRows(thread, false);
}

// The share to take away from each coefficient of a column. The first stage all but keeps or drops each by its own
// energy. The second is a Wiener filter by the pilot's energy, made steeper.
fn sharesFor(column: Line, thread: u32, isMeanLayer: bool) -> Line {
  var shares: Line;
  for (var y = 0; y < 8; y++) { // unroll
    let inverse = params.thresholds[thread % 8 * 2 + y / 4][y % 4] * select(1, params.meanLayer, isMeanLayer);
    let ratio = min(column[y] * column[y] * inverse, select(1e4f, 1e20f, PILOTED));
    let fourth = (ratio * ratio) * (ratio * ratio);
    if (PILOTED) { shares[y] = 1 / (1 + ratio * sqrt(ratio)); } else { shares[y] = 1 / (1 + fourth * fourth); }
  }
  // The group's mean stays as it is.
  if (isMeanLayer && thread == 0) { shares[0] = 0; }
  return shares;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let group = params.firstGroup + id.x;
  var shares: array<Line, TURNS>;
  if (PILOTED) {
    load(group, thread, true);
    for (var turn = 0; turn < TURNS; turn++) { // unroll
      let column = transformed(readLine(columnOf(thread, turn), PITCH), false);
      shares[turn] = sharesFor(column, thread, turn == 0 && thread < 8);
    }
    workgroupBarrier();
  }

  load(group, thread, false);
  var kept = 0f;
  for (var turn = 0; turn < TURNS; turn++) { // unroll
    var column = transformed(readLine(columnOf(thread, turn), PITCH), false);
    if (!PILOTED) { shares[turn] = sharesFor(column, thread, turn == 0 && thread < 8); }
    for (var y = 0; y < 8; y++) { // unroll
      column[y] *= shares[turn][y];
      kept = fma(1 - shares[turn][y], 1 - shares[turn][y], kept);
    }
    writeLine(columnOf(thread, turn), PITCH, transformed(column, true));
  }
  atomicAdd(&keptTotal, u32(1024 * kept));
  transformRows(thread, true);

  let reference = matches[group * GROUP];
  if (reference < 0) { return; }
  var removed: Stack;
  for (var k = 0; k < GROUP; k++) { // unroll
    removed[k] = cells[k * LAYER + cellOf(thread)];
  }
  removed = inverseHaar(removed);

  // A group that keeps less has less noise left, and counts for more. So does a closer match.
  let weight = 4096 * inverseSqrt(f32(atomicLoad(&keptTotal)) / 1024);
  let window = FINENESS * windowAt(vec2i(vec2u(thread % 8, thread / 8)));
  let plane = reference / params.planeStride * params.planeStride;
  for (var k = 0; k < GROUP; k++) { // unroll
    let corner = matches[group * GROUP + k];
    if (!VOLUME || u32(corner - plane) < u32(params.planeStride)) {
      let whole = round(weight * pow(k + 1f, -RANK_FALLOFF));
      let noise = clamp(removed[k], -MOST_REMOVED, MOST_REMOVED);
      let index = corner + pixelOf(thread);
      atomicAdd(&sums[index], i32(round(whole * window * noise)));
      if (thread == 0) { atomicAdd(&weights[index], i32(whole)); }
    }
  }
}

// out = gain · a b + keep · out, for a batch of matrices with any strides.
//
// A workgroup sums one tile over one span of the inner axis, and an invocation holds BLOCKS × BLOCKS blocks of 4×4
// in registers. A quad is four rows, or four columns, a quarter of the tile apart, so that neighbouring
// invocations touch neighbouring floats. The sum runs backwards, because factors list their largest terms first.
//
// A complex product is the real one with twice the columns and depth, in which each b is [re im; −im re].

struct Params {
  size: vec4u, // rows, columns and depth in floats, and the number of spans
  a: vec4u,
  b: vec4u,
  out: vec4u,
  signs: vec2f, // of the imaginary parts of a and b
  gain: f32,
  keep: f32,
  span: u32,
  spanStride: u32, // each span has an output of its own
  hermitian: u32, // compute one triangle, and mirror it
  firstGroup: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> out: array<f32>;

const ODD = PARTS - 1;
const THREADS = THREADS_DOWN * THREADS_ACROSS;
const A_QUADS = THREADS_DOWN * BLOCKS;
const B_QUADS = THREADS_ACROSS * BLOCKS;

var<workgroup> aStage: array<array<vec4f, A_QUADS + 1>, DEPTH>;
var<workgroup> bStage: array<array<vec4f, B_QUADS + 1>, DEPTH>;

// The rows of a or the columns of b in one tile. Reading it from `params` each time is slow on SwiftShader.
struct Side {
  first: u32,
  across: u32,
  deep: u32,
  end: u32,
  sign: f32,
}

// Rows and columns past the edge read anything, and are never stored.
fn aQuad(side: Side, row: u32, k: u32) -> vec4f {
  let part = k & ODD;
  let at = side.first + row * side.across + (k >> ODD) * side.deep + part + vec4u(0, 1, 2, 3) * A_QUADS * side.across;
  let sign = select(1, side.sign, part == 1);
  return select(vec4f(), sign * vec4f(a[at.x], a[at.y], a[at.z], a[at.w]), k < side.end);
}

fn bQuad(side: Side, column: u32, k: u32) -> vec4f {
  let part = (k + column) & ODD;
  let at = side.first + ((column + vec4u(0, 1, 2, 3) * B_QUADS) >> vec4u(ODD)) * side.across + (k >> ODD) * side.deep + part;
  let sign = select(1, select(side.sign, -side.sign, (k & 1) == 1), part == 1);
  return select(vec4f(), sign * vec4f(b[at.x], b[at.y], b[at.z], b[at.w]), k < side.end);
}

// The (quad, k) that an item of a stage loads, such that neighbouring items are neighbours in memory.
fn slotOf(item: u32, quads: u32, runsDeep: bool) -> vec2u {
  return select(vec2u(item % quads, item / quads), vec2u(item / DEPTH, item % DEPTH), runsDeep);
}

fn store(at: u32, value: f32, keep: f32) {
  if (keep == 0) { out[at] = value; } else { out[at] = value + keep * out[at]; }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let tile = 4 * vec2u(A_QUADS, B_QUADS);
  let tiles = (params.size.xy + tile - 1) / tile;
  let index = params.firstGroup + group.x;
  let corner = vec2u(index % tiles.x, index / tiles.x % tiles.y) * tile;
  let span = index / (tiles.x * tiles.y) % params.size.w;
  let matrix = index / (tiles.x * tiles.y * params.size.w);
  if (params.hermitian == 1 && corner.x * PARTS >= corner.y + tile.y) { return; }

  let own = vec2u(thread / THREADS_ACROSS, thread % THREADS_ACROSS);
  let first = span * params.span;
  let end = min(first + params.span, params.size.z);
  let stages = (end - first + DEPTH - 1) / DEPTH;
  let rows = Side(indexOf(params.a, matrix, corner.x, 0), params.a.z, params.a.w, end, params.signs.x);
  let columns = Side(indexOf(params.b, matrix, 0, corner.y >> ODD), params.b.w, params.b.z, end, params.signs.y);
  var sums: array<array<mat4x4f, BLOCKS>, BLOCKS>;
  var aNext: array<vec4f, A_LOADS>;
  var bNext: array<vec4f, B_LOADS>;

  // Each turn loads one stage while it multiplies the stage that the last turn loaded.
  for (var turn = 0u; turn <= stages; turn++) {
    if (turn < stages) {
      let next = first + (stages - 1 - turn) * DEPTH;
      for (var i = 0; i < A_LOADS; i++) { // unroll
        let slot = slotOf(thread + i * THREADS, A_QUADS, A_RUNS_DEEP);
        aNext[i] = aQuad(rows, slot.x, next + slot.y);
      }
      for (var i = 0; i < B_LOADS; i++) { // unroll
        let slot = slotOf(thread + i * THREADS, B_QUADS, B_RUNS_DEEP);
        bNext[i] = bQuad(columns, slot.x, next + slot.y);
      }
    }
    if (turn > 0) {
      for (var done = 0; done < DEPTH; done += UNROLLED) {
        for (var step = 0; step < UNROLLED; step++) { // unroll
          let k = DEPTH - 1 - step - done;
          var across: array<vec4f, BLOCKS>;
          for (var j = 0; j < BLOCKS; j++) { // unroll
            across[j] = bStage[k][own.y + j * THREADS_ACROSS];
          }
          for (var i = 0; i < BLOCKS; i++) { // unroll
            let down = aStage[k][own.x + i * THREADS_DOWN];
            for (var j = 0; j < BLOCKS; j++) { // unroll
              for (var row = 0; row < 4; row++) { // unroll
                sums[i][j][row] = fma(vec4f(down[row]), across[j], sums[i][j][row]);
              }
            }
          }
        }
      }
    }
    workgroupBarrier();
    for (var i = 0; i < A_LOADS; i++) { // unroll
      let slot = slotOf(thread + i * THREADS, A_QUADS, A_RUNS_DEEP);
      aStage[slot.y][slot.x] = aNext[i];
    }
    for (var i = 0; i < B_LOADS; i++) { // unroll
      let slot = slotOf(thread + i * THREADS, B_QUADS, B_RUNS_DEEP);
      bStage[slot.y][slot.x] = bNext[i];
    }
    workgroupBarrier();
  }

  // Indexing a copy leaves the sums themselves in registers.
  let results = sums;
  let p = params;
  let place = p.out + vec4u(span * p.spanStride, 0, 0, 0);
  for (var i = 0u; i < 4 * BLOCKS * BLOCKS; i++) {
    let block = vec2u(i / 4 / BLOCKS, i / 4 % BLOCKS);
    let at = corner + own + block * vec2u(THREADS_DOWN, THREADS_ACROSS);
    let row = at.x + (i & 3) * A_QUADS;
    let values = p.gain * results[block.x][block.y][i & 3];
    for (var j = 0u; j < 4; j++) {
      let float = at.y + j * B_QUADS;
      let column = float >> ODD;
      let part = float & ODD;
      if (row >= p.size.x || float >= p.size.y || (p.hermitian == 1 && row > column)) { continue; }
      store(indexOf(place, matrix, row, column) + part, values[j], p.keep);
      if (p.hermitian == 1 && row < column) {
        store(indexOf(place, matrix, column, row) + part, select(1.0, -1.0, part == 1) * values[j], p.keep);
      }
    }
  }
}

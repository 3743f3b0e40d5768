// A workgroup takes the SIDE × SIDE part of a matrix where a pair of blocks meets itself, runs Jacobi rotations
// between the two blocks, and gives their product. In a sweep's first round it also rotates within each block.
// In each step, an invocation turns one 2×2 of the matrix and one of the product.

@group(0) @binding(1) var<storage, read_write> matrices: array<Scalar>;
@group(0) @binding(2) var<storage, read_write> products: array<Scalar>;
// The bits of the largest |g|² / |a d| that any rotation has met.
@group(0) @binding(3) var<storage, read_write> worst: atomic<u32>;

const NEGLIGIBLE = 1e-30;

var<workgroup> part: array<array<Scalar, SIDE>, SIDE>;
var<workgroup> product: array<array<Scalar, SIDE>, SIDE>;

// With 1 − cos in place of the cosine, small angles do not stretch what they turn (Rutishauser, 1966).
struct Rotation {
  sine: Scalar,
  versine: f32,
  coupling: f32,
}

fn rotationOf(rows: vec2u) -> Rotation {
  let a = real(part[rows.x][rows.x]);
  let d = real(part[rows.y][rows.y]);
  let g = part[rows.x][rows.y];
  if (abs2(g) < NEGLIGIBLE) { return Rotation(); }
  let half = (d - a) / 2;
  let tangent = g / (half + select(1.0, -1.0, half < 0) * sqrt(half * half + abs2(g)));
  let cosine = inverseSqrt(1 + abs2(tangent));
  let sine = cosine * tangent;
  return Rotation(sine, abs2(sine) / (1 + cosine), abs2(g) / max(abs(a * d), abs2(g)));
}

fn turned(by: Rotation, x: Scalar, y: Scalar) -> array<Scalar, 2> {
  return array(x - (times(by.sine, y) + by.versine * x), y + (times(conj(by.sine), x) - by.versine * y));
}

fn entryOf(matrix: u32, row: u32, column: u32) -> u32 {
  return (matrix * params.size + row) * params.size + column;
}

fn rowsAt(pair: u32, step: u32) -> vec2u {
  if (params.round == 0) { return playersOf(pair, HALF, step); }
  return vec2u(pair, HALF + (pair + step) % HALF);
}

// Rounding would let the two triangles drift apart, so one is computed and mirrored.
fn put(row: u32, column: u32, value: Scalar) {
  part[row][column] = value;
  part[column][row] = conj(value);
}

@compute @workgroup_size(HALF, HALF)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) own: vec3u) {
  let index = params.firstGroup + group.x;
  let matrix = index / params.pairs;
  let blocks = playersOf(index % params.pairs, params.pairs, params.round);
  for (var i = 0u; i < 4; i++) {
    let at = own.xy + HALF * vec2u(i % 2, i / 2);
    let row = rowOf(blocks, at.y);
    let column = rowOf(blocks, at.x);
    part[at.y][at.x] = select(Scalar(), matrices[entryOf(matrix, row, column)], max(row, column) < params.size);
    product[at.y][at.x] = select(Scalar(), ONE, at.x == at.y);
  }

  var coupling = 0.0;
  for (var step = 0u; step < select(HALF, SIDE - 1, params.round == 0); step++) {
    workgroupBarrier();
    let rows = rowsAt(own.y, step);
    let columns = rowsAt(own.x, step);
    let down = rotationOf(rows);
    let across = rotationOf(columns);
    coupling = max(coupling, across.coupling);
    workgroupBarrier();
    for (var i = 0; i < 2; i++) { // unroll
      let column = own.x + i * HALF;
      let mixed = turned(down, product[rows.x][column], product[rows.y][column]);
      product[rows.x][column] = mixed[0];
      product[rows.y][column] = mixed[1];
    }
    if (own.y <= own.x) {
      let left = turned(down, part[rows.x][columns.x], part[rows.y][columns.x]);
      let right = turned(down, part[rows.x][columns.y], part[rows.y][columns.y]);
      let top = turned(across, conj(left[0]), conj(right[0]));
      let bottom = turned(across, conj(left[1]), conj(right[1]));
      let isOff = own.y < own.x;
      put(columns.x, rows.x, top[0]);
      put(columns.y, rows.x, select(Scalar(), top[1], isOff));
      put(columns.x, rows.y, select(Scalar(), bottom[0], isOff));
      put(columns.y, rows.y, bottom[1]);
    }
  }
  workgroupBarrier();

  if (own.y == 0) { atomicMax(&worst, bitcast<u32>(coupling)); }
  for (var i = 0u; i < 4; i++) {
    let at = own.xy + HALF * vec2u(i % 2, i / 2);
    let row = rowOf(blocks, at.y);
    let column = rowOf(blocks, at.x);
    if (max(row, column) < params.size) { matrices[entryOf(matrix, row, column)] = part[at.y][at.x]; }
    products[(index * SIDE + at.y) * SIDE + at.x] = product[at.x][at.y];
  }
}

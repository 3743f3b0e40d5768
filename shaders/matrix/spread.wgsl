// Applies a round's rotations to the rest of the matrix, from both sides, and to the eigenvectors' rows.
// A workgroup turns one SIDE × SIDE tile in place, and an invocation holds 4×4 of it.

@group(0) @binding(1) var<storage, read_write> matrices: array<Scalar>;
@group(0) @binding(2) var<storage, read_write> vectors: array<Scalar>;
// For each pair of blocks, its rotation, transposed.
@group(0) @binding(3) var<storage, read> products: array<Scalar>;

const LANES = SIDE / 4;
// The rows of a tile that the workgroup loads at once.
const LINES = LANES * LANES / SIDE;

alias Block = array<array<Scalar, 4>, 4>;

var<workgroup> tile: array<Scalar, SIDE * SIDE>;
var<workgroup> rotation: array<Scalar, SIDE * SIDE>;

// Each row's groups of four are shuffled, so that a column does not lie in one bank of workgroup memory.
fn slotOf(row: u32, column: u32) -> u32 {
  return row * SIDE + (column ^ (row & 28));
}

fn rotated(own: vec2u) -> Block {
  var sums: Block;
  for (var k = 0u; k < SIDE; k++) {
    let first = slotOf(k, 4 * own.x);
    let across = array(tile[first], tile[first + 1], tile[first + 2], tile[first + 3]);
    for (var i = 0; i < 4; i++) { // unroll
      let factor = rotation[k * SIDE + 4 * own.y + i];
      for (var j = 0; j < 4; j++) { // unroll
        sums[i][j] += times(factor, across[j]);
      }
    }
  }
  return sums;
}

@compute @workgroup_size(LANES * LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let size = params.size;
  let pairs = params.pairs;
  let index = params.firstGroup + group.x;
  let pair = vec2u(index % pairs, index / pairs % pairs);
  let isVectors = index / (pairs * pairs) % 2 == 1;
  let matrix = index / (2 * pairs * pairs);
  if (!isVectors && pair.x <= pair.y) { return; }
  let rows = playersOf(pair.y, pairs, params.round);
  let columns = playersOf(pair.x, pairs, params.round);
  let own = vec2u(thread % LANES, thread / LANES);
  let lane = thread % SIDE;
  let line = thread / SIDE;
  let first = matrix * size * size;
  let column = rowOf(columns, lane);
  let isIdentity = isVectors && params.isFirst == 1;

  // Loads with no branch between them are all under way at once.
  var loaded: array<Scalar, 16>;
  if (isVectors) {
    for (var i = 0; i < 16; i++) { // unroll
      loaded[i] = vectors[first + rowOf(rows, line + i * LINES) * size + column];
    }
  } else {
    for (var i = 0; i < 16; i++) { // unroll
      loaded[i] = matrices[first + rowOf(rows, line + i * LINES) * size + column];
    }
  }
  for (var i = 0; i < 16; i++) { // unroll
    let row = rowOf(rows, line + i * LINES);
    let value = select(loaded[i], select(Scalar(), ONE, row == column), isIdentity);
    tile[slotOf(line + i * LINES, lane)] = select(Scalar(), value, max(row, column) < size);
  }

  // A turn of the matrix leaves the adjoint of its result, so the second one turns the columns.
  for (var side = 0; side < select(2, 1, isVectors); side++) {
    let product = (matrix * pairs + select(pair.x, pair.y, side == 0)) * SIDE * SIDE;
    for (var i = 0; i < 16; i++) { // unroll
      loaded[i] = products[product + thread + i * LANES * LANES];
    }
    for (var i = 0; i < 16; i++) { // unroll
      rotation[thread + i * LANES * LANES] = loaded[i];
    }
    workgroupBarrier();
    let sums = rotated(own);
    workgroupBarrier();
    let corner = select(4 * own, 4 * own.yx, isVectors);
    for (var i = 0; i < 4; i++) { // unroll
      for (var j = 0; j < 4; j++) { // unroll
        tile[slotOf(corner.x + i, corner.y) + j] = select(conj(sums[j][i]), sums[i][j], isVectors);
      }
    }
  }
  workgroupBarrier();

  for (var step = 0; step < 16; step++) { // unroll
    let i = line + step * LINES;
    let row = rowOf(rows, i);
    let at = first + row * size + column;
    if (max(row, column) < size) {
      if (isVectors) { vectors[at] = tile[slotOf(i, lane)]; } else { matrices[at] = tile[slotOf(i, lane)]; }
    }
    let mirror = vec2u(rowOf(columns, i), rowOf(rows, lane));
    if (!isVectors && max(mirror.x, mirror.y) < size) {
      matrices[first + mirror.x * size + mirror.y] = conj(tile[slotOf(lane, i)]);
    }
  }
}

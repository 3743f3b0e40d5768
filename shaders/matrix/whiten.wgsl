// From the Gram matrix G = L Lᴴ of up to PANEL rows, finds L⁻¹, which makes those rows orthonormal in order.
//
// A workgroup eliminates on one packed [G | I], in place: column p of I takes over column p of G once that is
// done with. An invocation holds a quarter of one row in registers, and the pivot's row passes through
// workgroup memory.

struct Params {
  size: u32,
  shift: f32, // the share by which the diagonal is raised, so that dependent rows do no harm
  firstGroup: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> matrices: array<Scalar>;

const LANES = PANEL / SHARE;
const LEAST_PIVOT = 1e-30;

var<workgroup> pivotRows: array<array<Scalar, PANEL>, 2>;
var<workgroup> pivots: array<f32, PANEL>;

@compute @workgroup_size(PANEL * LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let size = params.size;
  let row = thread % PANEL;
  let firstColumn = thread / PANEL * SHARE;
  let first = ((params.firstGroup + group.x) * size + row) * size;
  var own: array<Scalar, SHARE>;
  for (var i = 0; i < SHARE; i++) { // unroll
    let column = firstColumn + i;
    if (max(row, column) < size) { own[i] = matrices[first + column] * select(1, 1 + params.shift, column == row); }
  }

  for (var p = 0u; p < size; p++) {
    let pivotRow = &pivotRows[p % 2];
    if (row == p) {
      for (var i = 0; i < SHARE; i++) { // unroll
        pivotRow[firstColumn + i] = own[i];
      }
    }
    workgroupBarrier();
    let pivot = max(real(pivotRow[p]), LEAST_PIVOT);
    if (thread == p) { pivots[p] = pivot; }
    if (row > p) {
      let factor = conj(pivotRow[row]) / pivot;
      for (var i = 0; i < SHARE; i++) { // unroll
        own[i] = select(own[i] - times(factor, pivotRow[firstColumn + i]), -factor, firstColumn + i == p);
      }
    }
  }
  workgroupBarrier();

  if (row >= size) { return; }
  let scale = inverseSqrt(pivots[row]);
  for (var i = 0; i < SHARE; i++) { // unroll
    let column = firstColumn + i;
    if (column < size) { matrices[first + column] = scale * select(select(Scalar(), ONE, column == row), own[i], column < row); }
  }
}

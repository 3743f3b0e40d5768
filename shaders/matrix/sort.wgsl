// Orders the eigenvalues on a matrix's diagonal from the largest, and their vectors with them. A workgroup finds
// the place of one row by counting, and moves it there.

struct Params {
  size: u32,
  firstGroup: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> matrices: array<Scalar>;
@group(0) @binding(2) var<storage, read> vectors: array<Scalar>;
@group(0) @binding(3) var<storage, read_write> sorted: array<Scalar>;
@group(0) @binding(4) var<storage, read_write> values: array<f32>;

const THREADS = 32u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let size = params.size;
  let index = params.firstGroup + group.x;
  let row = index % size;
  let first = index - row;
  let value = real(matrices[index * size + row]);
  var place = first;
  for (var other = 0u; other < size; other++) {
    let rival = real(matrices[(first + other) * size + other]);
    place += u32(rival > value || (rival == value && other < row));
  }
  if (thread == 0) { values[place] = value; }
  for (var i = thread; i < size; i += THREADS) { sorted[place * size + i] = vectors[index * size + i]; }
}

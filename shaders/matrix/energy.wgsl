// out = keep · out + Σ|x|² along each row of a packed batch. A workgroup sums one row.

struct Params {
  floats: u32,
  keep: f32,
  firstGroup: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> out: array<f32>;

const THREADS = 64u;

var<workgroup> sums: array<f32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = params.firstGroup + group.x;
  var own = 0.0;
  for (var i = thread; i < params.floats; i += THREADS) {
    let value = input[row * params.floats + i];
    own += value * value;
  }
  sums[thread] = own;
  workgroupBarrier();
  if (thread > 0) { return; }
  var sum = 0.0;
  if (params.keep != 0) { sum = params.keep * out[row]; }
  for (var i = 0u; i < THREADS; i++) { sum += sums[i]; }
  out[row] = sum;
}

// Turns means that counted the gaps as 0 into means of the samples present, and gives each gap its
// own bits back. One invocation writes one float.

struct Params {
  size: vec4u, // of the output's axes but the last, the fastest first
  inputStrides: vec4u,
  inputOffset: u32,
  inner: u32, // the floats along the output's last axis
  parts: u32,
  period: u32,
  firstGroup: u32,
}

@group(0) @binding(2) var<storage, read> shares: array<f32>; // of each box that is present
@group(0) @binding(3) var<storage, read_write> means: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = itemIndex(id);
  let at = positionOf(index / params.inner, params.size);
  if (at.w >= params.size.w) { return; }
  let own = params.inputOffset + dot(at, params.inputStrides) + index % params.inner;
  if (isGap(own)) {
    means[index] = input[own];
  } else if (shares[index] != 1) {
    let half = quotient(0.5 * bitcast<f32>(means[index]), shares[index]);
    means[index] = bitcast<u32>(2 * clamp(half, -LARGEST_FLOAT / 2, LARGEST_FLOAT / 2));
  }
}

// out = keep · out + the sum of `terms` matrices that lie `termStride` apart. One invocation writes one float.

struct Params {
  size: vec4u, // parts, columns, rows and matrices
  input: vec4u,
  out: vec4u,
  sign: f32, // of the input's imaginary part
  keep: f32,
  terms: u32,
  termStride: u32,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let item = positionOf(itemIndex(id), params.size);
  if (item.w >= params.size.w) { return; }
  let first = indexOf(params.input, item.w, item.z, item.y) + item.x;
  var sum = 0.0;
  for (var term = params.terms; term > 0; term--) { sum += input[first + (term - 1) * params.termStride]; }
  sum *= select(1, params.sign, item.x == 1);
  let at = indexOf(params.out, item.w, item.z, item.y) + item.x;
  if (params.keep == 0) { out[at] = sum; } else { out[at] = sum + params.keep * out[at]; }
}

// out = keep · out + uniform noise within ±reach. One invocation writes one float. Every matrix of a batch gets
// the same noise, so its result does not depend on its place. The hash is Jarzynski and Olano's PCG (2020).

struct Params {
  size: vec4u, // parts, columns, rows and matrices
  out: vec4u,
  keep: f32,
  reach: f32,
  seed: u32,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read_write> out: array<f32>;

fn hash(input: u32) -> u32 {
  let state = input * 747796405 + 2891336453;
  let word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
  return (word >> 22) ^ word;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let item = positionOf(itemIndex(id), params.size);
  if (item.w >= params.size.w) { return; }
  let bits = hash(hash(hash(params.seed) + item.z) + 2 * item.y + item.x);
  let noise = params.reach * (f32(bits) / 0x1p31 - 1);
  let at = indexOf(params.out, item.w, item.z, item.y) + item.x;
  if (params.keep == 0) { out[at] = noise; } else { out[at] = noise + params.keep * out[at]; }
}

// Copies one channel between two strided arrays, bit for bit. One invocation copies one sample.

struct Params {
  size: vec4u,
  inputStrides: vec4u,
  outputStrides: vec4u,
  inputOffset: u32,
  outputOffset: u32,
  parts: u32,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = positionOf(itemIndex(id), params.size);
  if (at.w >= params.size.w) { return; }
  for (var part = 0u; part < params.parts; part++) {
    output[params.outputOffset + dot(at, params.outputStrides) + part] =
      input[params.inputOffset + dot(at, params.inputStrides) + part];
  }
}

// Widens 8-bit or 16-bit integers to float32. One invocation writes one sample.

struct Params {
  count: u32,
  bits: u32,
  isSigned: u32,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read> words: array<u32>;
@group(0) @binding(2) var<storage, read_write> values: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = itemIndex(id);
  if (index >= params.count) { return; }
  let perWord = 32u / params.bits;
  let spare = 32u - params.bits;
  let atTop = words[index / perWord] << (spare - index % perWord * params.bits);
  values[index] = select(f32(atTop >> spare), f32(bitcast<i32>(atTop) >> spare), params.isSigned == 1u);
}

// Writes 0 for each gap, and for the rest either the sample or 1. One invocation writes one float.

struct Params {
  count: u32,
  parts: u32,
  period: u32,
  marks: u32, // write 1, not the sample
  firstGroup: u32,
}

@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = itemIndex(id);
  if (index >= params.count) { return; }
  output[index] = select(select(input[index], bitcast<u32>(1f), params.marks == 1u), 0u, isGap(index));
}

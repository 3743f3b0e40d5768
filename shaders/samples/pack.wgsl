// Rounds float32 to 8-bit or 16-bit integers. One invocation writes one 32-bit word.

struct Params {
  count: u32,
  bits: u32,
  range: vec2f,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read> values: array<f32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let perWord = 32u / params.bits;
  let first = itemIndex(id) * perWord;
  if (first >= params.count) { return; }
  var word = 0u;
  for (var i = 0u; i < min(perWord, params.count - first); i++) {
    let value = clamp(round(values[first + i]), params.range.x, params.range.y);
    word = insertBits(word, bitcast<u32>(i32(value)), i * params.bits, params.bits);
  }
  words[itemIndex(id)] = word;
}

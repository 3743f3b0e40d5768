// Writes exp(sign · πi k² / length) for −length < k < length, wrapped round `padded` samples, with zeros between.

struct Params {
  length: u32,
  padded: u32,
  sign: f32,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read_write> chirp: array<vec2f>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = itemIndex(id);
  if (index >= params.padded) { return; }
  let k = min(index, params.padded - index);
  // k² overflows, so its remainder is built up bit by bit.
  let period = 2 * params.length;
  var square = 0u;
  for (var bit = 32 - countLeadingZeros(k); bit > 0; bit--) {
    square = (2 * square + k * ((k >> (bit - 1)) & 1)) % period;
  }
  let turn = 2 * u32(f32(square) / f32(period) * 0x1p31);
  chirp[index] = select(vec2f(), unitAt(turn) * vec2f(1, params.sign), k < params.length);
}


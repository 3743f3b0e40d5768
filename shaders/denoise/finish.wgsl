// Takes the noise from each sample, and gives back its part of what `shortfall.wgsl` found lost. A missing sample
// keeps its bits.

@group(0) @binding(4) var<storage, read> losses: array<f32>;
@group(0) @binding(5) var<storage, read> shares: array<f32>;
@group(0) @binding(6) var<storage, read_write> output: array<u32>;

fn shortfallAt(at: vec4u, component: i32) -> f32 {
  var sums = vec2f(0, 1e-6);
  for (var y = max(-SHORTFALL_REACH, -i32(at.y)); y <= min(SHORTFALL_REACH, i32(params.size.y - 1 - at.y)); y++) {
    let index = component * pixelCount() + shifted(indexOf(at), vec2i(0, y));
    sums += tent(y) * vec2f(losses[index], shares[index]);
  }
  return sums.x / sums.y;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let own = positionOf(itemIndex(id), params.outputSize);
  if (own.w >= params.outputSize.w) { return; }
  let at = own + params.corner;
  let pixel = dot(at, params.inputStrides);
  let split = splitAt(indexOf(at));
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    let clean = split.clean[c];
    var change = -slopeAt(clean) * split.noise[c];
    if (BENT) { change += shareOf(clean) * shortfallAt(at, c) - riseOver(clean, split.noise[c]); }
    output[outputIndex(own, c)] = movedBits(pixel, c, change);
  }
}

// Where the curve is bent, the result has less light than the input. The inverse of a mean of roots falls short by up
// to a quarter of a photon, and at a few photons the darker patches are matched more often. This measures what was
// lost, with no assumption about the noise, and sums it along rows. `finish.wgsl` sums the columns and gives it back.

struct Params {
  size: vec4u,
  levels: vec4f,
  curve: vec2f,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read_write> losses: array<f32>;
@group(0) @binding(4) var<storage, read_write> shares: array<f32>;

// In units of the bend: the slope at four photons. Brighter pixels lose little, and would only add their noise.
const STEEPEST = 2.1;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = positionOf(itemIndex(id), params.size);
  if (at.w >= params.size.w) { return; }
  var loss = vec3f();
  var share = vec3f();
  for (var x = max(-SHORTFALL_REACH, -i32(at.x)); x <= min(SHORTFALL_REACH, i32(params.size.x - 1 - at.x)); x++) {
    let split = splitAt(indexOf(at) + x);
    let weight = select(tent(x), 0, split.clean.x > VOID / 2);
    for (var c = 0; c < COMPONENTS; c++) { // unroll
      let slope = min(slopeAt(split.clean[c]), STEEPEST * bend());
      loss[c] += weight * (riseOver(split.clean[c], split.noise[c]) + slope * split.noise[c]);
      share[c] += weight * shareOf(split.clean[c]);
    }
  }
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    losses[c * pixelCount() + indexOf(at)] = loss[c];
    shares[c * pixelCount() + indexOf(at)] = share[c];
  }
}

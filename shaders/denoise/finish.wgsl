// Takes the noise from each sample. A missing one keeps its bits.
//
// Where the curve is BENT, the inverse of a mean of stabilised values is less than the mean of the samples: by a
// quarter of a photon, or by less at low counts. That shortfall is the mean `riseOver` of the noise, so it is measured
// nearby and added, with no assumption about how the noise is distributed.

@group(0) @binding(2) var<storage, read> noisy: array<f32>;
@group(0) @binding(3) var<storage, read> removed: array<f32>;
@group(0) @binding(4) var<storage, read_write> output: array<u32>;

struct Split {
  clean: vec3f,
  noise: vec3f,
}

fn splitAt(index: i32) -> Split {
  var whole: vec3f;
  var noise: vec3f;
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    whole[c] = noisy[c * pixelCount() + index];
    noise[c] = removed[c * pixelCount() + index];
  }
  if (COMPONENTS == 3) { return Split((whole - noise) * OPPONENT, noise * OPPONENT); }
  return Split(whole - noise, noise);
}

fn riseAt(index: i32) -> vec3f {
  let split = splitAt(index);
  var rise: vec3f;
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    rise[c] = riseOver(split.clean[c], split.noise[c]);
  }
  return rise;
}

// Under a tent.
fn meanRise(index: i32, at: vec4u) -> vec3f {
  var sum = vec4f();
  for (var y = -RISE_REACH; y <= RISE_REACH; y++) {
    for (var x = -RISE_REACH; x <= RISE_REACH; x++) {
      let weight = f32((RISE_REACH + 1 - abs(x)) * (RISE_REACH + 1 - abs(y)));
      if (isInside(vec2i(at.xy) + vec2i(x, y))) { sum += weight * vec4f(riseAt(shifted(index, vec2i(x, y))), 1); }
    }
  }
  return sum.xyz / sum.w;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let own = positionOf(itemIndex(id), params.outputSize);
  if (own.w >= params.outputSize.w) { return; }
  let at = own + params.corner;
  let index = i32(((at.w * params.size.z + at.z) * params.size.y + at.y) * params.size.x + at.x);
  let pixel = dot(at, params.inputStrides);
  let split = splitAt(index);
  var shortfall = vec3f();
  if (BENT) { shortfall = meanRise(index, at) - riseAt(index); }

  let present = isPresent(pixel);
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    var bits = bitsAt(pixel, c);
    let change = shortfall[c] - slopeAt(split.clean[c]) * split.noise[c];
    if (present && (change != 0 || RICIAN)) { bits = bitcast<u32>(moved(bitcast<f32>(bits), c, change)); }
    output[params.outputOffset + dot(own, params.outputStrides) + c * params.componentStrides.y] = bits;
  }
}

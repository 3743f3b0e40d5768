// Takes the noise from each sample, less the spots that were found in it. A missing sample keeps its bits.

// Two blurs have flattened a spot by about this much.
const SPOT_GAIN = 2.2;

@group(0) @binding(2) var<storage, read> removed: array<f32>;
@group(0) @binding(3) var<storage, read> blurring: array<f32>;
@group(0) @binding(4) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let own = positionOf(itemIndex(id), params.outputSize);
  if (own.w >= params.outputSize.w) { return; }
  let at = own + params.corner;
  let pixel = dot(at, params.inputStrides);
  let value = valueAt(pixel);
  for (var c = 0; c < COMPONENTS; c++) {
    let index = c * pixelCount() + indexOf(at);
    let step = SPOT_GAIN * blurred(index, vec2i(at.xy)) - removed[COMPONENTS * pixelCount() + index];
    var change = step;
    if (BENT) { change = slopeAt(value[c]) * step + riseOver(value[c], step); }
    output[outputIndex(own, c)] = movedBits(pixel, c, change);
  }
}

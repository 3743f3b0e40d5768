// Makes the pilot, which is the first stage's result with its lost spots put back, and the guide that the second
// stage matches on.

struct Params {
  size: vec4u,
  firstGroup: u32,
}

// Two blurs have flattened a spot by about this much.
const SPOT_GAIN = 3.5;
// With some of the noise, the guide also has some of the texture that the first stage lost.
const NOISE_IN_GUIDE = 0.15;

@group(0) @binding(1) var<storage, read> blurring: array<f32>;
@group(0) @binding(2) var<storage, read> noisy: array<f32>;
@group(0) @binding(3) var<storage, read> removed: array<f32>;
@group(0) @binding(4) var<storage, read_write> pilot: array<f32>;
@group(0) @binding(5) var<storage, read_write> guide: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = positionOf(itemIndex(id), params.size);
  if (at.w >= params.size.w) { return; }
  for (var c = 0; c < COMPONENTS; c++) {
    let index = c * pixelCount() + i32(itemIndex(id));
    let noise = removed[index] - SPOT_GAIN * blurred(index, vec2i(at.xy));
    pilot[index] = noisy[index] - noise;
    if (c == 0) { guide[index] = noisy[index] - (1 - NOISE_IN_GUIDE) * noise; }
  }
}

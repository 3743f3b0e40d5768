// Runs a matched filter over what a denoiser removed, and keeps the spots that noise would seldom make.

struct Params {
  size: vec4u,
  levels: vec4f, // for each component, the filtered value at which half is kept
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read> blurring: array<f32>;
@group(0) @binding(2) var<storage, read_write> spots: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = positionOf(itemIndex(id), params.size);
  if (at.w >= params.size.w) { return; }
  for (var c = 0; c < COMPONENTS; c++) {
    let index = c * pixelCount() + i32(itemIndex(id));
    let value = blurred(index, vec2i(at.xy));
    let ratio = min(abs(value) / max(params.levels[c], 1e-4), 1e3);
    let fourth = (ratio * ratio) * (ratio * ratio);
    spots[index] = value * (1 - 1 / (1 + fourth * fourth));
  }
}

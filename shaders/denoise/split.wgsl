// The result of the second stage, back in the input's channels.

@group(0) @binding(2) var<storage, read> noisy: array<f32>;
@group(0) @binding(3) var<storage, read> removed: array<f32>;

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

// The part of the shortfall that a pixel has, and gets back: all from a photon up, and less in the dark.
fn shareOf(clean: f32) -> f32 {
  let root = slopeAt(clean) / bend();
  return clamp(root * root - 0.375, 0.02, 1);
}

fn tent(offset: i32) -> f32 {
  return f32(SHORTFALL_REACH + 1 - abs(offset));
}


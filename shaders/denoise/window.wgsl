// The sums count in this many parts of a weight times σ.
const FINENESS = 0.25f;

// What a pixel of a patch counts for: less towards its edge.
fn windowAt(at: vec2i) -> f32 {
  let offset = vec2f(at) - 3.5;
  return exp(-dot(offset, offset) / 18);
}


const LARGEST_FLOAT = 0x1.fffffep127f;

// WGSL may assume that NaN and infinity do not exist, so they are found by their bits.
fn isMissing(bits: u32) -> bool {
  return (bits & 0x7fffffffu) >= 0x7f800000u;
}

// WGSL's division may be off by 2.5 ULP. One step of Newton's method makes 567 / 81 exactly 7.
fn quotient(a: f32, b: f32) -> f32 {
  let inverse = 1 / b;
  let rough = a * inverse;
  return fma(fma(-rough, b, a), inverse, rough);
}


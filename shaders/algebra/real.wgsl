// The elementwise functions of real numbers, with NumPy's answers for NaN, infinities and values outside a
// function's domain. WGSL's own leave those open, and several are too coarse.

fn fromBits(bits: u32) -> f32 { return bitcast<f32>(bits); }
fn infinity() -> f32 { return fromBits(0x7f800000u); }
fn notANumber() -> f32 { return fromBits(0x7fc00000u); }
fn isFinite(a: f32) -> bool { return !isMissing(bitcast<u32>(a)); }
fn isNan(a: f32) -> bool { return (bitcast<u32>(a) & 0x7fffffffu) > 0x7f800000u; }
fn eitherNan(a: f32, b: f32) -> bool { return isNan(a) | isNan(b); }
fn hasMinus(a: f32) -> bool { return bitcast<i32>(a) < 0; }
// Changes the sign of `a` if `b` has a minus.
fn signedBy(a: f32, b: f32) -> f32 { return fromBits(bitcast<u32>(a) ^ (bitcast<u32>(b) & 0x80000000u)); }

fn add_rr(a: f32, b: f32) -> f32 { return a + b; }
fn subtract_rr(a: f32, b: f32) -> f32 { return a - b; }
fn multiply_rr(a: f32, b: f32) -> f32 { return a * b; }
fn negative_r(a: f32) -> f32 { return signedBy(a, -1); }
fn conj_r(a: f32) -> f32 { return a; }
fn real_r(a: f32) -> f32 { return a; }
fn abs_r(a: f32) -> f32 { return abs(a); }
fn abs2_r(a: f32) -> f32 { return a * a; }
fn isnan_r(a: f32) -> f32 { return f32(isNan(a)); }
fn equal_rr(a: f32, b: f32) -> f32 { return f32((a == b) & !eitherNan(a, b)); }
fn unequal_rr(a: f32, b: f32) -> f32 { return 1 - equal_rr(a, b); }
fn less_rr(a: f32, b: f32) -> f32 { return f32((a < b) & !eitherNan(a, b)); }
fn atMost_rr(a: f32, b: f32) -> f32 { return f32((a <= b) & !eitherNan(a, b)); }
fn minimum_rr(a: f32, b: f32) -> f32 { return select(min(a, b), notANumber(), eitherNan(a, b)); }
fn maximum_rr(a: f32, b: f32) -> f32 { return select(max(a, b), notANumber(), eitherNan(a, b)); }
fn where_rrr(truth: f32, a: f32, b: f32) -> f32 { return select(b, a, truth != 0); }

fn divide_rr(a: f32, b: f32) -> f32 {
  let close = quotient(a, b);
  if (isFinite(close) & (abs(b) < 0x1p126)) { return close; }
  if (eitherNan(a, b) | ((a == 0) & (b == 0))) { return notANumber(); }
  if (b == 0) { return signedBy(signedBy(infinity(), a), b); }
  // The inverse of a huge number is too small for float32.
  let shrink = select(0, -2, abs(b) > 1);
  return ldexp(a, shrink) / ldexp(b, shrink);
}

fn sqrt_r(a: f32) -> f32 {
  let rough = sqrt(a);
  let close = fma(fma(-rough, rough, a), 0.5 * inverseSqrt(a), rough);
  return select(select(a, close, isFinite(close)), notANumber(), a < 0);
}

fn exp_r(a: f32) -> f32 {
  let twos = round(clamp(a, -104, 89) * 1.44269504);
  let rest = fma(twos, 2.12194440e-4, fma(twos, -0.693359375, clamp(a, -104, 89)));
  let half = i32(twos) / 2;
  return select(ldexp(ldexp(exp(rest), half), i32(twos) - half), a, isNan(a));
}

// log(a) = 2 atanh((a − 1) / (a + 1)), by its series, for a within a factor √2 of 1.
fn log_r(a: f32) -> f32 {
  let twos = bitcast<i32>(bitcast<u32>(a) - 0x3f3504f3u) >> 23;
  let near = bitcast<f32>(bitcast<i32>(a) - (twos << 23));
  let t = (near - 1) / (near + 1);
  let s = t * t;
  let value = f32(twos) * 0.693147181 + t * (2 + s * (2 / 3. + s * (2 / 5. + s * (2 / 7. + s * (2 / 9.)))));
  return select(select(select(a, value, isFinite(a)), -infinity(), a < 0x1p-126), notANumber(), (a < 0) | isNan(a));
}

fn power_rr(a: f32, b: f32) -> f32 {
  let isWhole = round(b) == b;
  if ((equal_rr(b, 0) == 1) | (equal_rr(a, 1) == 1)) { return 1; }
  if (eitherNan(a, b) | ((a < 0) & !isWhole & isFinite(a))) { return notANumber(); }
  var size = select(exp_r(b * log_r(abs(a))), 1, abs(a) == 1);
  // Whole powers of whole numbers are whole.
  if (isWhole & (b > 0) & (round(a) == a) & (size < 0x1p20)) { size = round(size); }
  return select(size, signedBy(size, a), isWhole & (fract(b / 2) == 0.5));
}

// The bits of 1 / 2π, after 32 zeros.
const TURNS_IN_RADIAN = array(0u, 0x28be60dbu, 0x9391054au, 0x7f09d5f4u, 0x7d4d3770u, 0x36d8a566u, 0x4f10e410u);

fn turnBitsFrom(bit: u32) -> u32 {
  return (TURNS_IN_RADIAN[bit / 32] << (bit % 32)) | ((TURNS_IN_RADIAN[bit / 32 + 1] >> 1) >> (31 - bit % 32));
}

// (cos, sin). Whole turns are dropped in integers, after Payne and Hanek, so that a large angle loses nothing.
fn unitOf(angle: f32) -> vec2f {
  if (!isFinite(angle)) { return vec2f(notANumber()); }
  if (abs(angle) < PI / 4) { return unitNear(angle); }
  let digits = (bitcast<u32>(angle) & 0x7fffffu) | 0x800000u;
  let bit = (bitcast<u32>(abs(angle)) >> 23) - 118;
  let turn = digits * turnBitsFrom(bit) + u32(f32(digits) * f32(turnBitsFrom(bit + 32)) * 0x1p-32);
  return unitAt(select(turn, 0 - turn, angle < 0));
}

fn cos_r(a: f32) -> f32 { return unitOf(a).x; }
fn sin_r(a: f32) -> f32 { return unitOf(a).y; }


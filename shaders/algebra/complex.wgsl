// The elementwise functions of complex numbers, with NumPy's branch cuts. None overflows on the way to a result that fits.

fn complex_rr(re: f32, im: f32) -> vec2f { return vec2f(re, im); }
fn polar_rr(size: f32, angle: f32) -> vec2f { return size * unitOf(angle); }
fn add_cc(a: vec2f, b: vec2f) -> vec2f { return a + b; }
fn subtract_cc(a: vec2f, b: vec2f) -> vec2f { return a - b; }
fn multiply_cc(a: vec2f, b: vec2f) -> vec2f { return a.x * b + a.y * vec2f(-b.y, b.x); }
fn divide_cr(a: vec2f, b: f32) -> vec2f { return vec2f(divide_rr(a.x, b), divide_rr(a.y, b)); }
fn negative_c(a: vec2f) -> vec2f { return vec2f(negative_r(a.x), negative_r(a.y)); }
fn conj_c(a: vec2f) -> vec2f { return vec2f(a.x, negative_r(a.y)); }
fn real_c(a: vec2f) -> f32 { return a.x; }
fn imag_c(a: vec2f) -> f32 { return a.y; }
fn abs2_c(a: vec2f) -> f32 { return dot(a, a); }
fn isnan_c(a: vec2f) -> f32 { return f32(eitherNan(a.x, a.y)); }
fn equal_cc(a: vec2f, b: vec2f) -> f32 { return equal_rr(a.x, b.x) * equal_rr(a.y, b.y); }
fn unequal_cc(a: vec2f, b: vec2f) -> f32 { return 1 - equal_cc(a, b); }
fn where_rcc(truth: f32, a: vec2f, b: vec2f) -> vec2f { return select(b, a, truth != 0); }

fn isInfinite(a: vec2f) -> bool { return any(bitcast<vec2u>(abs(a)) == vec2u(0x7f800000u)); }

// An even power of two that is near the larger part.
fn twosOf(a: vec2f) -> i32 {
  let bits = bitcast<vec2u>(abs(a));
  return (clamp(i32(max(bits.x, bits.y) >> 23) - 127, -126, 126) >> 1) * 2;
}

fn doubled(a: vec2f, times: i32) -> vec2f { return ldexp(a, vec2i(times)); }

fn abs_c(a: vec2f) -> f32 {
  let twos = twosOf(a);
  return select(ldexp(sqrt_r(abs2_c(doubled(a, -twos))), twos), infinity(), isInfinite(a));
}

fn divide_cc(a: vec2f, b: vec2f) -> vec2f {
  if (equal_rr(b.y, 0) == 1) { return divide_cr(a, b.x); }
  if (isInfinite(b)) { return a * 0; }
  let below = doubled(b, -twosOf(b));
  let ratio = divide_cr(multiply_cc(doubled(a, -twosOf(a)), conj_c(below)), abs2_c(below));
  let half = (twosOf(a) - twosOf(b)) / 2;
  return doubled(doubled(ratio, half), half);
}

// The arctangent's series is used within tan(π/8) of 0.
fn angle_c(a: vec2f) -> f32 {
  let size = abs(a);
  let ratio = select(divide_rr(min(size.x, size.y), max(size.x, size.y)), f32(size.x != 0), size.x == size.y);
  let isWide = ratio > 0.41421356;
  let t = select(ratio, (ratio - 1) / (ratio + 1), isWide);
  let s = t * t;
  var angle = t * (1 - s * (1 / 3. - s * (1 / 5. - s * (1 / 7. - s * (1 / 9. - s * (1 / 11. - s * (1 / 13. - s / 15)))))));
  if (isWide) { angle += PI / 4; }
  if (size.y > size.x) { angle = PI / 2 - angle; }
  if (hasMinus(a.x)) { angle = PI - angle; }
  return select(signedBy(angle, a.y), notANumber(), eitherNan(a.x, a.y));
}

fn sqrt_c(a: vec2f) -> vec2f {
  let twos = twosOf(a);
  let z = doubled(a, -twos);
  let large = sqrt_r((abs_c(z) + abs(z.x)) / 2);
  let small = select(divide_rr(abs(z.y), 2 * large), 0, equal_rr(large, 0) == 1);
  let root = select(vec2f(large, small), vec2f(small, large), a.x < 0);
  return doubled(vec2f(root.x, signedBy(root.y, a.y)), twos / 2);
}

fn exp_c(a: vec2f) -> vec2f {
  let size = exp_r(a.x);
  return select(polar_rr(size, a.y), vec2f(size, a.y), equal_rr(a.y, 0) == 1);
}

fn log_c(a: vec2f) -> vec2f {
  let twos = select(0, twosOf(a), abs(twosOf(a)) > 32);
  return vec2f(log_r(abs2_c(doubled(a, -twos))) / 2 + f32(twos) * 0.693147181, angle_c(a));
}

fn power_cc(a: vec2f, b: vec2f) -> vec2f {
  if (equal_cc(b, vec2f()) == 1) { return vec2f(1, 0); }
  if ((equal_cc(a, vec2f()) == 1) & (b.x > 0)) { return vec2f(); }
  return exp_c(multiply_cc(b, log_c(a)));
}

// (cosh, sinh)
fn hyperbolicOf(a: f32) -> vec2f {
  let halves = vec2f(exp_r(a), exp_r(-a)) / 2;
  let s = a * a;
  let near = a * (1 + s * (1 / 6. + s * (1 / 120. + s / 5040)));
  return vec2f(halves.x + halves.y, select(halves.x - halves.y, near, abs(a) < 0.5));
}

fn sin_c(a: vec2f) -> vec2f { return unitOf(a.x).yx * hyperbolicOf(a.y); }
fn cos_c(a: vec2f) -> vec2f { return conj_c(unitOf(a.x) * hyperbolicOf(a.y)); }


// Makes noise even. Its `Params` has a `curve` and `levels`, which `core/noise/curve.ts` fills.
//
// A sample is first made `linear`: centred, in units of σ, and squared if RICIAN. There a mean has no bias, and
// if BENT the noise's variance rises in a straight line. `stabilised` is the generalised Anscombe transform, the
// inverse of u = f + bend·f²/4. Below the knee, which only read noise reaches, it goes on straight.

// Of a squared magnitude, whose variance is 4·(mean − 1): √(3/8) · 4.
const RICIAN_UNIT = 2.4494897;

fn bend() -> f32 {
  return params.curve.y;
}

fn linear(sample: f32, component: i32) -> f32 {
  let t = (sample - params.levels[component]) * params.curve.x;
  if (RICIAN) { return (t * t - 1) / RICIAN_UNIT; }
  return t;
}

// The sample whose linear value is greater by `change`, less the Rician floor.
fn moved(sample: f32, component: i32, change: f32) -> f32 {
  if (!RICIAN) { return sample + change / params.curve.x; }
  let square = RICIAN_UNIT * (linear(sample, component) + change) - 1;
  return params.levels[component] + sqrt(max(square, 0)) / params.curve.x;
}

fn stabilised(u: f32) -> f32 {
  if (!BENT) { return u; }
  let above = max(u, bend() / 4 - 1 / bend());
  return 2 * above / (1 + sqrt(max(1 + bend() * above, 0))) + (u - above) * 2 / bend();
}

// Of the linear value, against the stabilised one.
fn slopeAt(f: f32) -> f32 {
  if (!BENT) { return 1; }
  return max(1 + bend() * f / 2, bend() / 2);
}

// How far the linear value at f + step lies above the tangent at f.
fn riseOver(f: f32, step: f32) -> f32 {
  let knee = 1 - 2 / bend();
  let ends = vec2f(f, f + step);
  let curved = select(max(ends.y, knee) - max(ends.x, knee), step, all(ends > vec2f(knee)));
  return bend() / 4 * curved * (curved + 2 * (min(ends.y, knee) - knee));
}


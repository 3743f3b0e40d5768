// WGSL's own sine and cosine may be off by 5e-4, and by anything outside ±π.

const PI = 3.14159265358979324;

// (cos, sin) by their series, which are good to float32 within ±π/4.
fn unitNear(angle: f32) -> vec2f {
  let s = angle * angle;
  let series = 1 + s * (vec2f(-1 / 2., -1 / 6.) + s * (vec2f(1 / 24., 1 / 120.) + s * (vec2f(-1 / 720., -1 / 5040.) + s * vec2f(1 / 40320., 1 / 362880.))));
  return vec2f(series.x, series.y * angle);
}

// (cos, sin) of an angle of which 2³² make a circle.
fn unitAt(turn: u32) -> vec2f {
  let quarters = (turn + 0x20000000u) >> 30;
  let near = unitNear(f32(bitcast<i32>(turn - (quarters << 30))) * (PI / 0x1p31));
  let turned = select(near, vec2f(-near.y, near.x), (quarters & 1) == 1);
  return select(turned, -turned, quarters >= 2);
}


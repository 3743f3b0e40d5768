alias Scalar = vec2f;
const COMPLEX = true;
const ONE = vec2f(1, 0);

fn times(a: Scalar, b: Scalar) -> Scalar { return a.x * b + a.y * vec2f(-b.y, b.x); }
fn conj(a: Scalar) -> Scalar { return vec2f(a.x, -a.y); }
fn real(a: Scalar) -> f32 { return a.x; }
fn abs2(a: Scalar) -> f32 { return dot(a, a); }


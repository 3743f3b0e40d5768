alias Scalar = f32;
const COMPLEX = false;
const ONE = 1.0f;

fn times(a: Scalar, b: Scalar) -> Scalar { return a * b; }
fn conj(a: Scalar) -> Scalar { return a; }
fn real(a: Scalar) -> f32 { return a; }
fn abs2(a: Scalar) -> f32 { return a * a; }


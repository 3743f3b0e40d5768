// What the kernels that spend one invocation on each pixel share. The work is done in planes of one
// `size`, one stack of them for each component.

const SIDE = 8;
// Stands in the planes for a pixel deep in a hole.
const VOID = 0x1p40f;

// Luminance and two colour differences. It is orthonormal.
const OPPONENT = mat3x3f(
  0.57735027, 0.70710678, 0.40824829,
  0.57735027, 0, -0.81649658,
  0.57735027, -0.70710678, 0.40824829,
);

fn pixelCount() -> i32 {
  return i32(params.size.x * params.size.y * params.size.z * params.size.w);
}

fn indexOf(at: vec4u) -> i32 {
  return i32(((at.w * params.size.z + at.z) * params.size.y + at.y) * params.size.x + at.x);
}

fn isInside(at: vec2i) -> bool {
  return all(vec2u(at) < params.size.xy);
}

fn shifted(index: i32, by: vec2i) -> i32 {
  return index + by.y * i32(params.size.x) + by.x;
}


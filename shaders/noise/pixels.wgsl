// Reads pixels of the input as stabilised values, and writes those of the output.

struct Params {
  size: vec4u, // of the planes
  outputSize: vec4u,
  corner: vec4u, // of the output, in the planes
  inputStrides: vec4u,
  outputStrides: vec4u,
  levels: vec4f,
  curve: vec2f,
  componentStrides: vec2u, // in the input and the output
  inputOffset: u32,
  outputOffset: u32,
  otherPartOffset: u32, // of a complex sample
  alphaOffset: u32,
  firstGroup: u32,
}

// In units of σ. A sample beyond it is a fill value.
const LARGEST = 0x1p30f;

@group(0) @binding(1) var<storage, read> input: array<u32>;

fn bitsAt(pixel: u32, component: i32) -> u32 {
  return input[pixel + params.inputOffset + u32(component) * params.componentStrides.x];
}

fn isPresent(pixel: u32) -> bool {
  var present = !HAS_ALPHA || (input[pixel + params.alphaOffset] << 1) != 0u;
  // WGSL may assume that NaN and infinity do not exist, so they are found by their bits.
  let limit = bitcast<u32>(min(LARGEST, 0x1p120f * params.curve.x) / params.curve.x);
  present &= (input[pixel + params.otherPartOffset] & 0x7fffffffu) < limit;
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    present &= (bitsAt(pixel, c) & 0x7fffffffu) < limit;
  }
  return present;
}

fn valueAt(pixel: u32) -> vec3f {
  var value: vec3f;
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    value[c] = max(stabilised(linear(bitcast<f32>(bitsAt(pixel, c)), c)), -VOID / 16);
  }
  return value;
}

fn outputIndex(at: vec4u, component: i32) -> u32 {
  return params.outputOffset + dot(at, params.outputStrides) + u32(component) * params.componentStrides.y;
}

// A sample whose linear value has changed. A missing one stays as it is.
fn movedBits(pixel: u32, component: i32, change: f32) -> u32 {
  let bits = bitsAt(pixel, component);
  if (!isPresent(pixel) || (change == 0 && !RICIAN)) { return bits; }
  return bitcast<u32>(moved(bitcast<f32>(bits), component, change));
}


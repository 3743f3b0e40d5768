// Fills the noisy planes. A missing pixel gets the mean of the nearest that are there, so that a patch which has
// any pixel has them all. Deeper in a hole it gets VOID, and no patch with that is used.

@group(0) @binding(2) var<storage, read_write> noisy: array<f32>;

fn fillFor(at: vec4u) -> vec3f {
  for (var reach = 1; reach < SIDE; reach++) {
    var sum = vec4f();
    for (var y = -reach; y <= reach; y++) {
      for (var x = -reach; x <= reach; x += select(2 * reach, 1, abs(y) == reach)) {
        let near = vec2i(at.xy) + vec2i(x, y);
        let pixel = dot(vec4u(vec2u(near), at.zw), params.inputStrides);
        if (isInside(near) && isPresent(pixel)) { sum += vec4f(valueAt(pixel), 1); }
      }
    }
    if (sum.w > 0) { return sum.xyz / sum.w; }
  }
  return vec3f(VOID);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = positionOf(itemIndex(id), params.size);
  if (at.w >= params.size.w) { return; }
  let pixel = dot(at, params.inputStrides);
  var value: vec3f;
  if (isPresent(pixel)) { value = valueAt(pixel); } else { value = fillFor(at); }
  if (COMPONENTS == 3) { value = OPPONENT * value; }
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    noisy[c * pixelCount() + i32(itemIndex(id))] = value[c];
  }
}

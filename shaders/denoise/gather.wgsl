// Divides each pixel's sum by the weight of the patches that cover it, which gives the noise to take from it.

struct Params {
  size: vec4u,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read> weights: array<i32>;
// Integers on the way in, and floats on the way out.
@group(0) @binding(2) var<storage, read_write> sums: array<i32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = positionOf(itemIndex(id), params.size);
  if (at.w >= params.size.w) { return; }
  let index = i32(itemIndex(id));
  var total = 0f;
  for (var y = 0; y <= min(7, i32(at.y)); y++) {
    for (var x = 0; x < 8; x++) { // unroll
      let weight = weights[max(shifted(index, vec2i(-x, -y)), 0)];
      total = fma(select(f32(weight), 0, x > at.x), windowAt(vec2i(x, y)), total);
    }
  }
  sums[index] = bitcast<i32>(f32(sums[index]) / (FINENESS * max(total, 1e-3)));
}

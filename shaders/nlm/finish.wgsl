// Adds up the slices that `weigh.wgsl` wrote, and moves each sample by the weighted mean of its
// differences. A missing sample has none, and keeps its bits. One invocation writes one pixel.
// With SPOTS it writes two stacks of planes of what it removed, for `restore.wgsl`.
// All its params but `slices` and `gain` are from `pixelsFor`.

struct Params {
  size: vec4u, // of the sums
  inputStrides: vec4u,
  outputStrides: vec4u,
  levels: vec4f,
  curve: vec2f,
  componentStrides: vec2u, // in the input and the output
  inputOffset: u32,
  outputOffset: u32,
  slices: u32,
  gain: f32,
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read> sums: array<Sums>;
@group(0) @binding(3) var<storage, read_write> output: array<u32>;

// In units of σ. The first has a mean of 0, as the search for spots needs. The second is the exact stabilised step.
fn removedFrom(sample: f32, component: i32, change: f32) -> vec2f {
  if (!BENT) { return vec2f(-change * (params.curve.x / params.gain)); }
  let before = linear(sample, component);
  let after = stabilised(before + change);
  return vec2f(-change / slopeAt(after), stabilised(before) - after);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = positionOf(itemIndex(id), params.size);
  if (at.w >= params.size.w) { return; }

  let pixels = params.size.x * params.size.y * params.size.z * params.size.w;
  var total = Sums();
  for (var slice = 0u; slice < params.slices; slice++) {
    total += sums[slice * pixels + itemIndex(id)];
  }
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    var bits = input[params.inputOffset + dot(at, params.inputStrides) + c * params.componentStrides.x];
    let change = total[c + 1] / total.x;
    if (SPOTS) {
      var removed = vec2u();
      if (total[c + 1] != 0) { removed = bitcast<vec2u>(removedFrom(bitcast<f32>(bits), c, change)); }
      output[c * pixels + itemIndex(id)] = removed.x;
      output[(COMPONENTS + c) * pixels + itemIndex(id)] = removed.y;
    } else {
      if (total[c + 1] != 0 && BENT) {
        bits = bitcast<u32>(moved(bitcast<f32>(bits), c, change));
      } else if (total[c + 1] != 0) {
        bits = bitcast<u32>(bitcast<f32>(bits) + change / params.gain);
      }
      output[params.outputOffset + dot(at, params.outputStrides) + c * params.componentStrides.y] = bits;
    }
  }
}

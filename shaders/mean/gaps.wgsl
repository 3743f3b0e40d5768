// What `fill.wgsl` and `mend.wgsl` share. Their `Params` has `parts`, and `period`, which is the number
// of channels if the last is alpha and otherwise 0.

@group(0) @binding(1) var<storage, read> input: array<u32>;

// Whether a float of the input takes no part in the mean.
fn isGap(index: u32) -> bool {
  if (params.period > 0) {
    let alpha = index - index % params.period + params.period - 1;
    if (index == alpha || (input[alpha] << 1) == 0u) { return true; }
  }
  return isMissing(input[index]) || isMissing(input[index ^ (params.parts - 1)]);
}


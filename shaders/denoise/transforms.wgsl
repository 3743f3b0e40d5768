// The transforms along a group of patches, and across one patch. `forward` and `inverse` transform 8 values.

const ROOT_HALF = 0.70710678;

alias Stack = array<f32, GROUP>;
alias Patch = array<f32, 64>;

// The Haar transform across the patches: neighbours in the list are paired, and their sums go on to the next level.
fn haar(stack: Stack) -> Stack {
  var tree: array<f32, 2 * GROUP>;
  var spectrum: Stack;
  for (var k = 0; k < GROUP; k++) { // unroll
    tree[GROUP + k] = stack[k];
  }
  for (var i = 0; i < NODES; i++) { // unroll
    const node = NODES - i;
    tree[node] = ROOT_HALF * (tree[2 * node] + tree[2 * node + 1]);
    spectrum[node] = ROOT_HALF * (tree[2 * node] - tree[2 * node + 1]);
  }
  spectrum[0] = tree[1];
  return spectrum;
}

fn inverseHaar(spectrum: Stack) -> Stack {
  var tree: array<f32, 2 * GROUP>;
  var stack: Stack;
  tree[1] = spectrum[0];
  for (var i = 0; i < NODES; i++) { // unroll
    const node = i + 1;
    tree[2 * node] = ROOT_HALF * (tree[node] + spectrum[node]);
    tree[2 * node + 1] = ROOT_HALF * (tree[node] - spectrum[node]);
  }
  for (var k = 0; k < GROUP; k++) { // unroll
    stack[k] = tree[GROUP + k];
  }
  return stack;
}

// Transforms the rows and transposes, so that doing it twice covers both axes.
fn turned(values: Patch, back: bool) -> Patch {
  var result: Patch;
  for (var y = 0; y < 8; y++) { // unroll
    var line: array<f32, 8>;
    for (var x = 0; x < 8; x++) { // unroll
      line[x] = values[8 * y + x];
    }
    if (back) { line = inverse(line); } else { line = forward(line); }
    for (var k = 0; k < 8; k++) { // unroll
      result[8 * k + y] = line[k];
    }
  }
  return result;
}


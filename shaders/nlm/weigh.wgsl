// For each pixel p, sums w(p, q) and w(p, q)·(f(q) − f(p)) over the search window.
//
// A workgroup owns a tile of ROWS × TILE_WIDTH pixels and visits the offsets q − p one at a time. Each
// invocation holds one column of p and of q in registers, so the next offset down costs a single load.
// The Gaussian is separable, and an offset takes three steps with workgroup memory between them:
//   1. Each invocation weighs its column's squared differences vertically.
//   2. Each takes RUN pixels of one row instead, and weighs those sums horizontally.
//   3. Back in its column, each turns the distances into weights and adds to its sums.
// A NARROW patch skips step 2, and step 3 reads the two neighbouring columns instead.
// In a volume, each entry of a column holds the patch's DEPTH planes, which step 1 weighs first.
//
// The window's columns are dealt out in turn to `phases` phases. A pass runs several side by side, each
// into its own slice of `sums`, which is [slice][plane][y][x]. Later passes add to the first.

struct Params {
  strides: vec4i, // of the input's X, Y, Z and T
  inputSize: vec4i,
  corner: vec4i, // of the output, in the input
  levels: vec4f,
  curve: vec2f,
  size: vec2i, // of the output
  groups: vec2i, // in one plane
  stack: vec2i, // the lengths of Z and T
  inputOffset: i32,
  componentStride: i32,
  alphaOffset: i32,
  searchRadius: i32,
  firstPhase: i32,
  phases: i32,
  gain: f32,
  patchFalloff: f32, // G(o) ∝ exp(−patchFalloff·|o|²)
  falloff: f32, // w = min(2^(bias − falloff·d), 1), where d weighs the patch's centre as 1
  bias: f32,
  firstGroup: i32,
}

// The values that are compared, and then those that are averaged if they are others.
alias Pixel = array<f32, FLOATS>;
const AVERAGED = FLOATS - COMPONENTS;
alias Taps = array<f32, RADIUS + 1>; // from the patch's edge to its centre
alias Entry = array<Pixel, DEPTH>;
alias Column = array<Entry, COLUMN>;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> sums: array<Sums>;

var<workgroup> vertical: array<f32, ROWS * PITCH>;
var<workgroup> distances: array<f32, ROWS * PITCH>;

// Samples are scaled to below LARGEST, and a pixel that is missing or outside reads as MISSING.
const LARGEST = 0x1p-14f;
const MISSING = 2f;

fn loadPixel(frame: i32, position: vec3i) -> Pixel {
  let size = params.inputSize.xyz;
  var at = position;
  if (MIRROR) { at = min(max(at, -1 - at), 2 * size - 1 - at); }
  if (!VOLUME) { at.z = position.z; }
  var present = all(vec2u(at.xy) < vec2u(size.xy)) && (!VOLUME || u32(at.z) < u32(size.z));
  let index = select(0, frame + at.z * params.strides.z + dot(at.xy, params.strides.xy), present);
  if (HAS_ALPHA) { present &= (input[index + params.alphaOffset] << 1) != 0u; }
  var pixel: Pixel;
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    // WGSL may assume that NaN and infinity do not exist, so they are found by their bits.
    let bits = input[index + params.inputOffset + c * params.componentStride];
    present &= (bits & 0x7fffffffu) < bitcast<u32>(LARGEST / params.gain);
    pixel[c] = bitcast<f32>(bits) * params.gain;
    if (BENT) {
      pixel[AVERAGED + c] = linear(bitcast<f32>(bits), c);
      pixel[c] = max(stabilised(pixel[AVERAGED + c]) * (params.gain / params.curve.x), -LARGEST);
    }
  }
  for (var c = 0; c < FLOATS; c++) { // unroll
    pixel[c] = select(MISSING, pixel[c], present);
  }
  return pixel;
}

fn load(frame: i32, position: vec3i) -> Entry {
  var entry: Entry;
  for (var z = 0; z < DEPTH; z++) { // unroll
    entry[z] = loadPixel(frame, position + vec3i(0, 0, z - MIDDLE));
  }
  return entry;
}

fn slide(column: Column, next: Entry) -> Column {
  var slid: Column;
  for (var y = 0; y < COLUMN; y++) { // unroll
    if (y + 1 < COLUMN) { slid[y] = column[min(y + 1, COLUMN - 1)]; } else { slid[y] = next; }
  }
  return slid;
}

// Written out, this loop takes SwiftShader's compiler more memory than most machines have.
fn loadColumn(frame: i32, top: vec3i) -> Column {
  var column: Column;
  for (var y = 0; y < COLUMN; y++) {
    column = slide(column, load(frame, top + vec3i(0, y, 0)));
  }
  return column;
}

// A squared difference s is either so small that s − s² rounds to s, or above 1 because one side is
// missing. So one multiply-add leaves such terms out. A GPU saturates for free; a CPU does not.
fn unlessMissing(square: f32) -> f32 {
  let term = fma(-square, square, square);
  if (SOFTWARE) { return max(term, 0); }
  return saturate(term);
}

fn termOf(p: Pixel, q: Pixel) -> f32 {
  var square = 0f;
  for (var c = 0; c < COMPONENTS; c++) { // unroll
    let difference = q[c] - p[c];
    if (c == 0) { square = difference * difference; } else { square = fma(difference, difference, square); }
  }
  return unlessMissing(square);
}

// The weight is 0 if one of p and q is missing, for only then is their difference large.
fn weightOf(distance: f32, difference: f32, curve: vec2f) -> f32 {
  let exponent = fma(distance, curve.x, curve.y);
  let weight = exp2(fma(abs(difference), -0x1p16f, exponent));
  if (SOFTWARE) { return min(weight, 1); }
  return saturate(weight);
}

fn distanceAt(row: u32, thread: u32, own: f32, taps: Taps) -> f32 {
  if (!NARROW) { return distances[row + thread]; }
  let left = row + min(thread - 1, THREADS - 3);
  return fma(taps[0], vertical[left] + vertical[left + 2], own);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) groupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let group = params.firstGroup + i32(groupId.x);
  let groupRow = group / params.groups.x;
  let layer = groupRow / params.groups.y;
  let tile = vec2i(group % params.groups.x, groupRow % params.groups.y) * vec2i(TILE_WIDTH, ROWS);
  let planeCount = params.stack.x * params.stack.y;
  let frame = layer % planeCount / params.stack.x * params.strides.w;
  let corner = params.corner.xyz + vec3i(tile, layer % params.stack.x);

  // The offsets that reach the input from some pixel of the tile. The search is never mirrored along Z.
  let reach = params.searchRadius;
  var low = max(vec3i(-reach), 1 - corner - vec3i(TILE_WIDTH, ROWS, 1));
  var high = min(vec3i(reach), params.inputSize.xyz - 1 - corner);
  if (MIRROR) {
    low = vec3i(-reach, -reach, low.z);
    high = vec3i(reach, reach, high.z);
  }
  if (!VOLUME) {
    low.z = 0;
    high.z = 0;
  }
  let phase = params.firstPhase + layer / planeCount;

  var taps: Taps;
  for (var i = 0; i < RADIUS; i++) { // unroll
    taps[i] = exp(-params.patchFalloff * f32((RADIUS - i) * (RADIUS - i)));
  }
  let curve = vec2f(-params.falloff, params.bias);

  let column = i32(thread) - RADIUS;
  let top = corner + vec3i(column, -RADIUS, 0);
  // The min changes nothing, but lets the compiler drop its checks on the indices that follow.
  let runStart = min(thread % ROWS * PITCH + thread / ROWS * RUN, ROWS * PITCH - ROW);
  let p = loadColumn(frame, top);
  var totals: array<Sums, ROWS>;

  for (var dz = low.z; dz <= high.z; dz++) {
    let dealt = select(0, dz + reach, VOLUME) * (2 * reach + 1) + low.x + reach;
    let firstDx = low.x + (phase + params.phases - dealt % params.phases) % params.phases;
    for (var dx = firstDx; dx <= high.x; dx += params.phases) {
      var q = loadColumn(frame, top + vec3i(dx, low.y, dz));
      for (var dy = low.y; dy <= high.y; dy++) {
        let next = load(frame, top + vec3i(dx, dy + COLUMN, dz));

        var terms: array<f32, COLUMN>;
        for (var y = 0; y < COLUMN; y++) { // unroll
          terms[y] = termOf(p[y][MIDDLE], q[y][MIDDLE]);
          for (var z = 0; z < MIDDLE; z++) { // unroll
            let pair = termOf(p[y][z], q[y][z]) + termOf(p[y][DEPTH - 1 - z], q[y][DEPTH - 1 - z]);
            terms[y] = fma(taps[z], pair, terms[y]);
          }
        }
        var weighed: array<f32, ROWS>;
        for (var y = 0; y < ROWS; y++) { // unroll
          weighed[y] = terms[y + RADIUS];
          for (var i = 0; i < RADIUS; i++) { // unroll
            weighed[y] = fma(taps[i], terms[y + i] + terms[y + 2 * RADIUS - i], weighed[y]);
          }
          vertical[y * PITCH + thread] = weighed[y];
        }
        workgroupBarrier();

        // As a function, this step made an H100 7% slower.
        if (!NARROW) {
          var row: array<f32, ROW>;
          for (var x = 0; x < ROW; x++) { // unroll
            row[x] = vertical[runStart + x];
          }
          for (var x = 0; x < RUN; x++) { // unroll
            var sum = row[x + RADIUS];
            for (var i = 0; i < RADIUS; i++) { // unroll
              sum = fma(taps[i], row[x + i] + row[x + 2 * RADIUS - i], sum);
            }
            distances[runStart + x + RADIUS] = sum;
          }
          workgroupBarrier();
        }

        for (var y = 0; y < ROWS; y++) { // unroll
          let own = p[y + RADIUS][MIDDLE];
          let other = q[y + RADIUS][MIDDLE];
          let weight = weightOf(distanceAt(y * PITCH, thread, weighed[y], taps), other[0] - own[0], curve);
          totals[y].x += weight;
          for (var c = 0; c < COMPONENTS; c++) { // unroll
            totals[y][c + 1] = fma(weight, other[AVERAGED + c] - own[AVERAGED + c], totals[y][c + 1]);
          }
        }
        if (NARROW) { workgroupBarrier(); }
        q = slide(q, next);
      }
    }
  }

  if (column < 0 || column >= TILE_WIDTH) { return; }
  for (var y = 0; y < ROWS; y++) { // unroll
    let at = tile + vec2i(column, y);
    if (all(at < params.size)) {
      let index = (layer * params.size.y + at.y) * params.size.x + at.x;
      if (params.firstPhase > 0) { totals[y] += sums[index]; }
      sums[index] = totals[y];
    }
  }
}

// Shrinks groups of patches in a 3-D transform, and adds what it took away to `sums`. Those are integers, so the
// order of adding does not matter.
//
// A group has an invocation for each patch. While they transform along the group, each takes a few pixels of every
// patch. While they transform across the patches, each holds one whole layer in registers.

struct Params {
  thresholds: array<vec4f, 16>, // for each coefficient, 1 / the energy at which half of it is kept
  meanLayer: f32, // multiplies those in the layer that is the mean of the patches
  groups: u32,
  rowStride: i32,
  planeStride: i32,
  component: i32, // where its planes start
  firstGroup: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> matches: array<i32>;
@group(0) @binding(2) var<storage, read> noisy: array<f32>;
@group(0) @binding(3) var<storage, read> pilot: array<f32>;
@group(0) @binding(4) var<storage, read_write> sums: array<atomic<i32>>;
// Of the patches whose corner each pixel is.
@group(0) @binding(5) var<storage, read_write> weights: array<atomic<i32>>;

// One more than a patch, which puts the layers on different memory banks.
const LAYER = 65u;
// In units of σ. With FINENESS, it keeps the sums within 32 bits.
const MOST_REMOVED = 32f;
const RANK_FALLOFF = 0.4;

alias Corners = array<i32, GROUP>;

var<workgroup> cells: array<f32, THREADS * LAYER>;
var<workgroup> keptTotals: array<atomic<u32>, THREADS / GROUP>;

// Where the layers of an invocation's group start. The min changes nothing, but spares the checks on indices.
fn cellsOf(thread: u32, pixel: u32) -> u32 {
  return min(thread / GROUP * GROUP * LAYER + pixel, (THREADS - GROUP + 1) * LAYER - 1);
}

fn offsetOf(pixel: u32) -> i32 {
  return params.component + i32(pixel / 8) * params.rowStride + i32(pixel % 8);
}

// Gives this invocation's layer of the group's spectrum.
fn spectrumOf(corners: Corners, thread: u32, ofPilot: bool) -> Patch {
  for (var pixel = thread % GROUP; pixel < 64; pixel += GROUP) {
    let offset = offsetOf(pixel);
    var stack: Stack;
    for (var k = 0; k < GROUP; k++) { // unroll
      if (ofPilot) { stack[k] = pilot[corners[k] + offset]; } else { stack[k] = noisy[corners[k] + offset]; }
    }
    stack = haar(stack);
    let first = cellsOf(thread, pixel);
    for (var k = 0; k < GROUP; k++) { // unroll
      cells[first + k * LAYER] = stack[k];
    }
  }
  workgroupBarrier();
  var layer: Patch;
  for (var i = 0; i < 64; i++) { // unroll
    layer[i] = cells[thread * LAYER + i];
  }
  return turned(turned(layer, false), false);
}

// The share to take away from each coefficient. The first stage all but keeps or drops one by its own energy. The
// second is a Wiener filter by the pilot's energy, made steeper.
fn sharesFor(layer: Patch, isMean: bool) -> Patch {
  let scale = select(1, params.meanLayer, isMean);
  var shares: Patch;
  for (var i = 0; i < 64; i++) { // unroll
    let ratio = min(layer[i] * layer[i] * params.thresholds[i / 4][i % 4] * scale, select(1e4f, 1e20f, PILOTED));
    let fourth = (ratio * ratio) * (ratio * ratio);
    if (PILOTED) { shares[i] = 1 / (1 + ratio * sqrt(ratio)); } else { shares[i] = 1 / (1 + fourth * fourth); }
  }
  // The group's mean stays as it is.
  shares[0] = select(shares[0], 0, isMean);
  return shares;
}

// Patches from other planes take no share of the result, which halves the planes that a tile must read.
fn isIn(plane: i32, corner: i32) -> bool {
  return !VOLUME || u32(corner - plane) < u32(params.planeStride);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let rank = thread % GROUP;
  let group = ((params.firstGroup + id.x) * THREADS + thread) / GROUP;
  let list = min(group, params.groups - 1) * GROUP;
  var corners: Corners;
  for (var k = 0; k < GROUP; k++) { // unroll
    corners[k] = max(matches[list + k], 0);
  }

  var shares: Patch;
  if (PILOTED) {
    shares = sharesFor(spectrumOf(corners, thread, true), rank == 0);
    workgroupBarrier();
  }
  var layer = spectrumOf(corners, thread, false);
  if (!PILOTED) { shares = sharesFor(layer, rank == 0); }
  var kept = 0f;
  for (var i = 0; i < 64; i++) { // unroll
    layer[i] *= shares[i];
    kept += (1 - shares[i]) * (1 - shares[i]);
  }
  atomicAdd(&keptTotals[thread / GROUP], u32(1024 * kept));
  layer = turned(turned(layer, true), true);
  for (var i = 0; i < 64; i++) { // unroll
    cells[thread * LAYER + i] = layer[i];
  }
  workgroupBarrier();
  if (group >= params.groups || matches[list] < 0) { return; }

  // A group that keeps less has less noise left, and counts for more. So does a closer match.
  let weight = 0x1p16f * inverseSqrt(f32(atomicLoad(&keptTotals[thread / GROUP])) / 1024);
  let plane = corners[0] / params.planeStride * params.planeStride;
  let own = matches[list + rank];
  if (isIn(plane, own)) {
    atomicAdd(&weights[params.component + own], i32(round(weight * pow(f32(rank + 1), -RANK_FALLOFF))));
  }
  for (var pixel = rank; pixel < 64; pixel += GROUP) {
    let first = cellsOf(thread, pixel);
    var removed: Stack;
    for (var k = 0; k < GROUP; k++) { // unroll
      removed[k] = cells[first + k * LAYER];
    }
    removed = inverseHaar(removed);
    let offset = offsetOf(pixel);
    let windowed = weight * FINENESS * windowAt(vec2i(vec2u(pixel % 8, pixel / 8)));
    for (var k = 0; k < GROUP; k++) { // unroll
      let noise = windowed * pow(k + 1f, -RANK_FALLOFF) * clamp(removed[k], -MOST_REMOVED, MOST_REMOVED);
      if (isIn(plane, corners[k])) { atomicAdd(&sums[corners[k] + offset], i32(round(noise))); }
    }
  }
}

// The mean over a narrow box on up to four neighbouring axes, which are A, B, C and M from the fastest.
//
// An invocation owns one index of A and a block of B and C, and marches along M. Each step sums BLOCK_M
// new slabs over B and C in registers, and adds them to those that it carries from earlier steps. Then
// neighbours add up their sums along A, through workgroup memory. So the array crosses the memory bus
// once each way. Workgroups overlap by `margin` invocations at each end, which only load.
//
// An index outside the input is clamped, and has the weight 0.

struct Params {
  inputSize: vec4i,
  size: vec4i, // of the output
  corner: vec4i, // of the first output's box, in the input
  lead: vec4i, // how far before the output its first block starts
  blocks: vec4i,
  march: i32, // the length of an invocation's way along M
  margin: i32,
  inner: i32,
  outer: i32,
  lanes: i32,
  gain: f32,
  firstGroup: u32,
}

const GROUP = i32(GROUP_SIZE);
alias Slab = array<array<f32, BLOCK_B>, BLOCK_C>;

var<workgroup> sums: array<array<f32, GROUP_SIZE>, CELLS>;

struct Tap {
  offset: i32,
  weight: f32,
}

fn tapAt(index: i32, length: i32, stride: i32) -> Tap {
  return Tap(clamp(index, 0, length - 1) * stride, f32(u32(index) < u32(length)));
}

fn stridesOf(size: vec4i) -> vec4i {
  return params.inner * vec4i(1, size.x, size.x * size.y, size.x * size.y * size.z);
}

// `corner` is that of the block's first box.
fn slabAt(base: i32, corner: vec4i) -> Slab {
  let size = params.inputSize;
  let strides = stridesOf(size);
  let tapM = tapAt(corner.w, size.w, strides.w);
  var slab: Slab;
  for (var c = 0; c < SPAN_C; c++) { // unroll
    let tapC = tapAt(corner.z + c, size.z, strides.z);
    var line: array<f32, BLOCK_B>;
    for (var b = 0; b < SPAN_B; b++) { // unroll
      let tapB = tapAt(corner.y + b, size.y, strides.y);
      let sample = load(base + tapM.offset + tapC.offset + tapB.offset);
      for (var i = 0; i < BLOCK_B; i++) { // unroll
        if (i <= b && b < i + SIDE_B) { line[i] = fma(sample, tapB.weight * params.gain, line[i]); }
      }
    }
    for (var j = 0; j < BLOCK_C; j++) { // unroll
      for (var i = 0; i < BLOCK_B; i++) { // unroll
        if (j <= c && c < j + SIDE_C) { slab[j][i] = fma(line[i], tapC.weight * tapM.weight, slab[j][i]); }
      }
    }
  }
  return slab;
}

fn alongA(cell: i32, thread: i32, left: i32) -> f32 {
  var sum = 0f;
  for (var a = 0; a < SIDE_A; a++) { // unroll
    let neighbour = min(u32(thread - params.margin + a * params.inner), GROUP_SIZE - 1);
    sum = fma(sums[cell][neighbour], tapAt(left + a, params.inputSize.x, 0).weight, sum);
  }
  return sum;
}

fn store(base: i32, at: vec4i, sum: f32, isOwn: bool) {
  let corner = params.corner + at;
  let size = params.inputSize;
  let count = countInside(corner.x, SIDE_A, size.x) * countInside(corner.w, SIDE_M, size.w)
    * countInside(corner.z, SIDE_C, size.z) * countInside(corner.y, SIDE_B, size.y);
  let mean = meanOf(sum, count);
  if (isOwn & all(vec4u(at) < vec4u(params.size))) { output[base + dot(at, stridesOf(params.size))] = mean; }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) localIndex: u32) {
  let thread = i32(localIndex);
  let index = i32(params.firstGroup + group.x) * (GROUP - 2 * params.margin) + thread - params.margin;
  let blocks = params.blocks;
  let place = placeOf(max(index, 0), blocks.x * blocks.y * blocks.z * blocks.w);
  let isOwn = place.isUsed && thread >= params.margin && thread < GROUP - params.margin;
  let block = vec4i(positionOf(u32(place.block), vec4u(blocks)));
  let first = block * vec4i(1, BLOCK_B, BLOCK_C, params.march) - params.lead;
  let inputBase = place.inner + block.x * params.inner + place.outer * stridesOf(params.inputSize).w * params.inputSize.w;
  let outputBase = place.inner + place.outer * stridesOf(params.size).w * params.size.w;

  var slabs: array<Slab, CARRIED + BLOCK_M>;
  const RUN_UP = (CARRIED + BLOCK_M - 1) / BLOCK_M * BLOCK_M;
  for (var step = -RUN_UP; step < params.march; step += BLOCK_M) {
    for (var m = 0; m < BLOCK_M; m++) { // unroll
      slabs[CARRIED + m] = slabAt(inputBase, params.corner + first + vec4i(0, 0, 0, step + CARRIED + m));
    }
    if (step >= 0) {
      var own: array<f32, CELLS>;
      for (var cell = 0; cell < CELLS; cell++) { // unroll
        const at = vec3(cell % BLOCK_B, cell / BLOCK_B % BLOCK_C, cell / BLOCK_B / BLOCK_C);
        own[cell] = slabs[at.z][at.y][at.x];
        for (var i = 0; i < CARRIED; i++) { // unroll
          own[cell] += slabs[at.z + 1 + i][at.y][at.x];
        }
      }
      if (SIDE_A > 1) {
        workgroupBarrier();
        for (var cell = 0; cell < CELLS; cell++) { // unroll
          sums[cell][thread] = own[cell];
        }
        workgroupBarrier();
      }
      for (var cell = 0; cell < CELLS; cell++) { // unroll
        const at = vec3(cell % BLOCK_B, cell / BLOCK_B % BLOCK_C, cell / BLOCK_B / BLOCK_C);
        if (SIDE_A > 1) { own[cell] = alongA(cell, thread, params.corner.x + first.x); }
        store(outputBase, first + vec4i(0, at.xy, step + at.z), own[cell], isOwn);
      }
    }
    for (var i = 0; i < CARRIED; i++) { // unroll
      slabs[i] = slabs[i + BLOCK_M];
    }
  }
  reportGaps();
}

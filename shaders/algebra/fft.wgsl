// One pass of Stockham's Fourier transform, along the middle axis of [any][parts × LENGTH][apart] complex samples.
//
// Earlier passes have made transforms of length `done`, and this one joins LENGTH of them. It is a set of short
// transforms, the lanes, of which a workgroup takes LANES. In each stage an invocation turns RADICES[stage]
// samples of a lane by their twiddle factors, and gives them to `transform`, which `fft/codelet.ts` writes.
// The inverse is the conjugate of the transform of the conjugate.

struct Params {
  count: u32, // of lanes
  apart: u32,
  parts: u32,
  done: u32,
  perTurn: f32, // 2³² / done
  sign: f32, // of the imaginary parts
  gain: f32,
  firstGroup: u32,
}

alias Samples = array<vec2f, MOST_RADIX>;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> input: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> output: array<vec2f>;

var<workgroup> between: array<vec2f, select(1, LANES * PITCH, STAGES > 1)>;

fn slotOf(lane: u32, index: u32) -> u32 {
  return lane * PITCH + index + (index >> 4);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let p = params;
  var samples: Samples;
  var twiddles: Samples;
  for (var stage = 0; stage < STAGES; stage++) { // unroll
    const RADIX = RADICES[stage];
    const EACH = LENGTH / RADIX;
    const IS_FIRST = stage == 0;
    const IS_LAST = stage == STAGES - 1;
    // Neighbouring invocations take neighbouring lanes if those are neighbours in memory.
    const ACROSS = select(READS_ACROSS, WRITES_ACROSS, IS_LAST);
    let lane = select(thread / EACH, thread % LANES, ACROSS);
    let own = select(thread % EACH, thread / LANES, ACROSS);
    let index = (p.firstGroup + group.x) * LANES + lane;
    let works = thread < LANES * EACH && index < p.count;

    // The lane's place among the `done × apart` that earlier passes interleave, and where its output starts.
    let run = p.done * p.apart;
    let among = index % run;
    if (works) {
      let step = p.parts * p.apart;
      let first = index / step * step * LENGTH + index % step + own * step;
      for (var q = 0; q < MOST_RADIX; q++) { // unroll
        if (q < RADIX && IS_FIRST) { samples[q] = input[first + q * EACH * step] * vec2f(p.gain, p.gain * p.sign); }
        if (q < RADIX && !IS_FIRST) { samples[q] = between[slotOf(lane, own + q * EACH)]; }
      }
    }
    if (!IS_FIRST && !IS_LAST) { workgroupBarrier(); }
    if (works) {
      let within = own % DONE[stage];
      if (!IS_FIRST || p.done > 1) {
        let phase = f32(among / p.apart + within * p.done) * (p.perTurn / f32(DONE[stage] * RADIX));
        twiddles[1] = conj(unitAt(u32(phase)));
        for (var q = 0; q < MOST_RADIX; q++) { // unroll
          if (q > 1 && q < RADIX) { twiddles[q] = times(twiddles[q / 2], twiddles[q - q / 2]); }
          if (q > 0 && q < RADIX) { samples[q] = times(samples[q], twiddles[q]); }
        }
      }
      transform(stage, &samples);
      let to = (own - within) * RADIX + within;
      let first = (index - among) * LENGTH + among + to * run;
      for (var q = 0; q < MOST_RADIX; q++) { // unroll
        if (q < RADIX && IS_LAST) { output[first + q * DONE[stage] * run] = samples[q] * vec2f(1, p.sign); }
        if (q < RADIX && !IS_LAST) { between[slotOf(lane, to + q * DONE[stage])] = samples[q]; }
      }
    }
    if (!IS_LAST) { workgroupBarrier(); }
  }
}

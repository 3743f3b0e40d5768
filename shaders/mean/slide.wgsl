// Sums over a window of any width along one axis, with additions only.
//
// An invocation owns RUN windows in a row, of which the last starts at its anchor. They share a core,
// and each adds the end of what lies before the core and the start of what lies after. The first
// `covered` samples of the core come ready summed, from `cores`.

struct Params {
  inputLength: i32,
  length: i32, // of the output
  runs: i32,
  firstAnchor: i32, // in the input
  spacing: i32, // of the anchors
  lead: i32, // how far before the output its first run starts
  width: i32,
  covered: i32,
  isMean: i32, // otherwise it writes the sums, times `gain`
  inner: i32,
  outer: i32,
  lanes: i32,
  gain: f32,
  firstGroup: u32,
}

@group(0) @binding(4) var<storage, read> cores: array<f32>;

fn sampleAt(place: Place, index: i32) -> f32 {
  let inside = clamp(index, 0, params.inputLength - 1);
  let sample = load((place.outer * params.inputLength + inside) * params.inner + place.inner);
  return sample * select(0, params.gain, inside == index);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = placeOf(i32(itemIndex(id)), params.runs);
  if (!place.isUsed) { return; }
  let anchor = params.firstAnchor + place.block * params.spacing;
  let coreEnd = anchor + params.width - (RUN - 1);

  var before: array<f32, RUN>;
  var after: array<f32, RUN>;
  for (var i = 0; i < RUN; i++) { // unroll
    if (i > 0) {
      before[i] = before[max(i - 1, 0)] + sampleAt(place, anchor - i);
      after[i] = after[max(i - 1, 0)] + sampleAt(place, coreEnd + i - 1);
    }
  }
  var core = 0f;
  for (var index = anchor + params.covered; index < coreEnd; index++) {
    core += sampleAt(place, index);
  }
  if (params.covered > 0) {
    core += cores[(place.outer * params.runs + place.block) * params.inner + place.inner];
  }

  for (var i = 0; i < RUN; i++) { // unroll
    let at = place.block * RUN + i - params.lead;
    var value = core + (before[RUN - 1 - i] + after[i]);
    if (params.isMean == 1) {
      value = meanOf(value, countInside(anchor - (RUN - 1 - i), params.width, params.inputLength));
    }
    if (u32(at) < u32(params.length)) {
      output[(place.outer * params.length + at) * params.inner + place.inner] = value;
    }
  }
  reportGaps();
}

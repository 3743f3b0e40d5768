// Finds the GROUP patches that are most like each reference patch, itself first. One invocation does one
// reference, which it holds in registers. It slides down the search window, ABREAST columns at a time, and every row
// that it loads adds to the distances of all the candidates that contain it.

struct Params {
  size: vec4u, // of the planes
  origin: vec4i, // of the first reference
  references: vec4u, // how many there are along each axis
  overlapCost: f32, // for each pixel that two patches share, since their noise is not independent
  firstGroup: u32,
}

@group(0) @binding(1) var<storage, read> guide: array<f32>;
// The index of each patch's corner in the planes. A reference that lies in a hole has −1 first.
@group(0) @binding(2) var<storage, read_write> matches: array<i32>;

// A candidate's key is the upper bits of its distance and then its offset, so that keys sort like distances.
const OFFSET_BITS = 0x7fffu;
const MIDDLE = vec3i(32, 32, 4);

fn keyOf(distance: f32, offset: vec3i) -> u32 {
  let code = vec3u(offset + MIDDLE);
  return ((bitcast<u32>(distance) << 1) & ~OFFSET_BITS) | (code.z << 12) | (code.y << 6) | code.x;
}

fn offsetIn(key: u32) -> vec3i {
  return vec3i((vec3u(key) >> vec3u(0, 6, 12)) & vec3u(63, 63, 7)) - MIDDLE;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let item = itemIndex(id);
  let place = positionOf(item, params.references);
  if (place.w >= params.references.w) { return; }
  let size = vec4i(params.size);
  let strides = vec4i(1, size.x, size.x * size.y, size.x * size.y * size.z);
  let last = size - vec4i(8, 8, 1, 1);
  let at = min(params.origin + vec4i(place) * vec4i(STEP, STEP, 1, 1), last);
  let corner = dot(at, strides);

  // |p − q|² is taken as |p|² + |q|² − 2 p·q, which halves the work. Centring keeps the three terms small.
  let centre = guide[corner + 3 * size.x + 3];
  var own: array<array<f32, 8>, 8>;
  var ownSquares = 0f;
  for (var y = 0; y < 8; y++) { // unroll
    for (var x = 0; x < 8; x++) { // unroll
      let value = guide[corner + y * size.x + x] - centre;
      own[y][x] = -2 * value;
      ownSquares += value * value;
    }
  }
  let none = keyOf(VOID * VOID / 4, vec3i());
  var waiting: array<u32, ABREAST * (2 * REACH + 1)>;
  var best: array<u32, GROUP>;
  for (var k = 0; k < GROUP; k++) { // unroll
    best[k] = select(none, keyOf(0, vec3i()), k == 0);
  }

  for (var dz = max(-PLANES, -at[ACROSS]); dz <= min(PLANES, last[ACROSS] - at[ACROSS]); dz++) {
    let reach = select(NEAR, REACH, dz == 0);
    let low = max(vec2i(-reach), -at.xy);
    let high = min(vec2i(reach), last.xy - at.xy);
    // From the middle outwards, since good matches found early shut out most of the others.
    for (var turn = 0; turn * ABREAST <= 2 * reach; turn++) {
      let left = ABREAST * select(turn >> 1, ~(turn >> 1), (turn & 1) == 1) - ABREAST / 2;
      var index = corner + dz * strides[ACROSS] + low.y * size.x + left;
      var sums: array<array<f32, 8>, ABREAST>;
      var count = 0;
      for (var dy = low.y - 7; dy <= high.y; dy++) {
        var row: array<f32, SPAN>;
        for (var x = 0; x < SPAN; x++) { // unroll
          row[x] = guide[max(index + x, 0)] - centre;
        }
        index += size.x;
        for (var column = 0; column < ABREAST; column++) { // unroll
          var squares = 0f;
          for (var x = 0; x < 8; x++) { // unroll
            squares += row[column + x] * row[column + x];
          }
          for (var i = 0; i < 8; i++) { // unroll
            var sum = squares + sums[column][max(6 - i, 0)];
            if (i == 7) { sum = squares + ownSquares; }
            for (var x = 0; x < 8; x++) { // unroll
              sum += row[column + x] * own[7 - i][x];
            }
            sums[column][7 - i] = sum;
          }
          let dx = left + column;
          let overlap = max(8 - abs(dx), 0) * max(8 - abs(dy), 0) * i32(dz == 0);
          let key = keyOf(max(sums[column][7], 0) + params.overlapCost * f32(overlap), vec3i(dx, dy, dz));
          if ((key < best[GROUP - 1]) & (dx >= low.x) & (dx <= high.x) & (dy >= low.y) & ((dx | dy | dz) != 0)) {
            waiting[count] = key;
            count++;
          }
        }
      }

      // Neighbouring invocations run in step, so sorting at every row would cost them all whenever one needed it.
      for (var i = 0; i < count; i++) {
        var key = waiting[i];
        for (var k = 0; k < GROUP; k++) { // unroll
          if (k > 0) {
            let kept = best[k];
            best[k] = min(kept, key);
            key = max(kept, key);
          }
        }
      }
    }
  }

  let isVoid = centre >= VOID || ownSquares >= VOID * VOID / 4;
  for (var k = 0; k < GROUP; k++) { // unroll
    let found = corner + dot(offsetIn(best[k]), vec3i(strides.xy, strides[ACROSS]));
    matches[item * GROUP + k] = select(found, -1, k == 0 && isVoid);
  }
}

// Finds the GROUP patches that are most like each reference patch, itself first. One invocation does one
// reference, which it holds in registers. It slides down each column of the search window, and every row that it
// loads adds to the distances of the eight candidates that contain it.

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

fn rowAt(index: i32) -> array<f32, 8> {
  var row: array<f32, 8>;
  for (var x = 0; x < 8; x++) { // unroll
    row[x] = guide[index + x];
  }
  return row;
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

  var own: array<array<f32, 8>, 8>;
  var highest = 0f;
  for (var y = 0; y < 8; y++) { // unroll
    own[y] = rowAt(corner + y * size.x);
    for (var x = 0; x < 8; x++) { // unroll
      highest = max(highest, own[y][x]);
    }
  }
  let none = keyOf(VOID * VOID / 4, vec3i());
  var waiting: array<u32, 2 * REACH + 1>;
  var best: array<u32, GROUP>;
  for (var k = 0; k < GROUP; k++) { // unroll
    best[k] = select(none, keyOf(0, vec3i()), k == 0);
  }

  for (var dz = max(-PLANES, -at[ACROSS]); dz <= min(PLANES, last[ACROSS] - at[ACROSS]); dz++) {
    let reach = select(NEAR, REACH, dz == 0);
    let low = max(vec2i(-reach), -at.xy);
    let high = min(vec2i(reach), last.xy - at.xy);
    // From the middle outwards, since good matches found early shut out most of the others.
    for (var turn = 0; turn <= 2 * reach; turn++) {
      let dx = select(turn >> 1, ~(turn >> 1), (turn & 1) == 1);
      let across = params.overlapCost * f32(max(8 - abs(dx), 0) * i32(dz == 0));
      var index = corner + dz * strides[ACROSS] + low.y * size.x + dx;
      var sums: array<f32, 8>;
      var count = 0;
      for (var dy = select(high.y + 1, low.y - 7, dx >= low.x && dx <= high.x); dy <= high.y; dy++) {
        let row = rowAt(index);
        index += size.x;
        for (var i = 0; i < 8; i++) { // unroll
          var sum = 0f;
          if (i < 7) { sum = sums[max(6 - i, 0)]; }
          for (var x = 0; x < 8; x++) { // unroll
            let difference = row[x] - own[7 - i][x];
            sum += difference * difference;
          }
          sums[7 - i] = sum;
        }
        let key = keyOf(sums[7] + across * f32(max(8 - abs(dy), 0)), vec3i(dx, dy, dz));
        if ((key < best[GROUP - 1]) & (dy >= low.y) & ((dx | dy | dz) != 0)) {
          waiting[count] = key;
          count++;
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

  for (var k = 0; k < GROUP; k++) { // unroll
    let found = corner + dot(offsetIn(best[k]), vec3i(strides.xy, strides[ACROSS]));
    matches[item * GROUP + k] = select(found, -1, k == 0 && highest >= VOID);
  }
}

// Computes a formula. `core/algebra/fuse.ts` writes its `Params`, its buffers and `itemAt`.
//
// The samples are [sharing][count], and an invocation computes ITEMS of them, a workgroup apart. It reads
// for all of those before it writes any, since `buffer0` may be both read and written.

struct Item {
  index: u32,
  value: Sample,
}

@group(0) @binding(0) var<uniform> params: Params;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let group = params.firstGroup + id.x;
  let first = group / params.sharing * ITEMS * GROUP_SIZE + thread;
  if (first >= params.count) { return; }
  var items: array<Item, ITEMS>;
  for (var i = 0; i < ITEMS; i++) { // unroll
    items[i] = itemAt(group % params.sharing, min(first + i * GROUP_SIZE, params.count - 1));
  }
  for (var i = 0; i < ITEMS; i++) { // unroll
    if (first + i * GROUP_SIZE < params.count) { buffer0[items[i].index] = items[i].value; }
  }
}

// For kernels that spend one invocation on each item. Their `Params` has a `firstGroup`.

const GROUP_SIZE = 256u;

@group(0) @binding(0) var<uniform> params: Params;

fn itemIndex(id: vec3u) -> u32 {
  return params.firstGroup * GROUP_SIZE + id.x;
}

// The (x, y, z, t) of an item. Past the last item, t reaches size.w.
fn positionOf(index: u32, size: vec4u) -> vec4u {
  let row = index / size.x;
  let plane = row / size.y;
  return vec4u(index % size.x, row % size.y, plane % size.z, plane / size.z);
}


// What the two kernels of the block Jacobi method share. The rows of a packed Hermitian matrix are cut into blocks
// of HALF, and each round of a sweep pairs every block with another. Rows past the edge count as zeros.

struct Params {
  size: u32,
  pairs: u32,
  round: u32,
  isFirst: u32, // the eigenvectors are still the identity
  firstGroup: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

const HALF = 16u;
const SIDE = 2 * HALF;

// Who meets whom in a round-robin of 2 · pairs players.
fn playersOf(pair: u32, pairs: u32, round: u32) -> vec2u {
  let ring = 2 * pairs - 1;
  return vec2u((round + pair) % ring, select((round + ring - pair) % ring, ring, pair == 0));
}

// The matrix's row for row i of a pair of blocks.
fn rowOf(blocks: vec2u, i: u32) -> u32 {
  return select(blocks.x, blocks.y, i >= HALF) * HALF + i % HALF;
}


// For kernels on batches of matrices, after `real.wgsl` or `complex.wgsl`. A matrix's place in an array of
// floats is (its first float, and the floats between matrices, between rows and between columns).

const PARTS = 1u + u32(COMPLEX);

fn indexOf(place: vec4u, matrix: u32, row: u32, column: u32) -> u32 {
  return place.x + matrix * place.y + row * place.z + column * place.w;
}


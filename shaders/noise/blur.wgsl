// The buffer `blurring`, under a Gaussian of WIDTH that is cut to TAPS a side. Outside the planes it is 0.
fn blurred(index: i32, at: vec2i) -> f32 {
  var sum = 0f;
  for (var y = -TAPS / 2; y <= TAPS / 2; y++) {
    var row = 0f;
    for (var x = 0; x < TAPS; x++) { // unroll
      let by = vec2i(x - TAPS / 2, y);
      let value = blurring[select(index, shifted(index, by), isInside(at + by))];
      row = fma(select(0, value, isInside(at + by)), exp(-f32(by.x * by.x) / (2 * WIDTH * WIDTH)), row);
    }
    sum = fma(row, exp(-f32(y * y) / (2 * WIDTH * WIDTH)), sum);
  }
  return sum / (6.2831853 * WIDTH * WIDTH);
}


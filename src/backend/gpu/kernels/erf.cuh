// erf in double, in far fewer instructions than CUDA's, and within 2 ulp like it.
// ERF_KNOTS holds erf and its slope at each multiple of 1/128 up to 6, where erf rounds to 1.

DEVICE double wm_erf(double x) {
  constexpr double ROUNDER = 0x1.8p45;
  const double size = fabs(x) > 6 ? 6 : fabs(x), rounded = size - 0x1p-8 + ROUNDER, knot = rounded - ROUNDER;
  double value_and_slope[2];
  load(u64(ERF_KNOTS + wm_min(u32(to_bits(rounded)), 6u * 128)), value_and_slope);
  // From the knot below, integrate the series of exp(-2 knot t - t^2).
  const double step = size - knot, u = knot * step, v = step * step;
  const double in_u = fma(fma(fma(fma(-2. / 45, u, 2. / 15), u, -1. / 3), u, 2. / 3), u, -1.);
  const double in_v = fma(fma(fma(fma(-2. / 21, u, 2. / 9), u, -2. / 5), u, 1. / 2), u, -1. / 3);
  const double in_v2 = fma(-1. / 42, v, fma(fma(1. / 7, u, -1. / 6), u, 1. / 10));
  const double correction = fma(in_u, u, v * fma(in_v2, v, in_v));
  return copysign(fma(value_and_slope[1], fma(step, correction, step), value_and_slope[0]), x);
}

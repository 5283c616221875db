// Steering matrices of order ORDER and type Real. `device/steering.rs` has the recurrence.
// The words are the angles, the weights, the matrices and the angles' scale.

constexpr int SIDE = ORDER + 1, ENTRIES = SIDE * SIDE;

DEVICE void angle_of(const Args& args, u64 index, double& s, double& c) {
  sincos(double(__ldg((const Real*)args.words[0] + index)) * from_bits<double>(args.words[3]), &s, &c);
}

DEVICE Real* matrices(const Args& args, u64 first) {
  Real* address = (Real*)args.words[2];
  __builtin_assume(__isGlobal(address));
  return address + first * ENTRIES;
}

DEVICE double raised(double base, int exponent) {
  double result = 1;
  UNROLL for (int bit = 1; bit <= ORDER; bit *= 2, base *= base)
    if (exponent & bit) result *= base;
  return result;
}

// Walks down the wedge of column m, which ends at row `last`.
struct Column {
  const double* weights;
  double s, c, now, before = 0;
  int m, last;

  DEVICE Column(const Args& args, double s, double c, int m)
      : weights((const double*)args.words[1]), s(s), c(c), now(__ldg(weights + m)), m(m), last(wm_min(m, ORDER - m)) {}

  // The entries of rows first, first + 1, ... that are in the wedge.
  template <int ROWS> DEVICE void next(int first, double (&values)[ROWS]) {
    const double c2 = c * c, s2 = s * s, sc = s * c;
    double slope = fma(double(m - first), c2, -double(ORDER - m - first) * s2);
    UNROLL for (int k = 0; k < ROWS; k++) {
      const int n = wm_min(first + k, ORDER);
      values[k] = now;
      now = fma(fma(double(k), s2 - c2, slope), now, -(__ldg(weights + SIDE + n) * (sc * sc)) * before) * __ldg(weights + 2 * SIDE + n);
      before = values[k];
    }
    // The powers fall as the row grows, and s or c may be 0, so they are built from the last row up.
    const int end = wm_min(first + ROWS - 1, last);
    double power = raised(s, m - end) * raised(c, ORDER - m - end);
    UNROLL for (int k = ROWS - 1; k >= 0; k--) {
      values[k] *= power;
      if (first + k <= end) power *= sc;
    }
  }
};

DEVICE Real mirrored(Real value, int n, int m) { return (m - n) % 2 ? -value : value; }

#if STAGED
// A block builds ANGLES whole matrices in shared memory and copies them out in order.

// One spare entry after each PERIOD, where that is even, spreads the threads over the banks.
constexpr int PERIOD = WHOLE_MATRIX_THREADS ? ENTRIES : SIDE, PAD = PERIOD % 2 == 0;
constexpr int PITCH = WHOLE_MATRIX_THREADS ? SIDE : SIDE + PAD, PADDED = ENTRIES + PAD * ENTRIES / PERIOD;
constexpr int WEDGE = ORDER / 2 + 1, CHUNK = (WEDGE + (WEDGE - 1) / 11) / ((WEDGE + 10) / 11);

DEVICE void stage_column(Column column, Real* matrix) {
  const int m = column.m;
  NO_UNROLL for (int first = 0; first < WEDGE && first <= column.last; first += CHUNK) {
    double values[CHUNK];
    column.next(first, values);
    UNROLL for (int k = 0; k < CHUNK; k++) {
      const int n = first + k;
      if (n > column.last) break;
      const Real value = values[k];
      matrix[m + n * PITCH] = matrix[ORDER - n + (ORDER - m) * PITCH] = mirrored(value, n, m);
      matrix[n + m * PITCH] = matrix[ORDER - m + (ORDER - n) * PITCH] = value;
    }
  }
}

extern "C" __global__ void warpmex_kernel(const Args args) {
  __shared__ Real tile[ANGLES * PADDED];
  const u64 first = block_number(args) * ANGLES;
  const int angles = wm_min(args.count - first, u64(ANGLES));
#if WHOLE_MATRIX_THREADS
  NO_UNROLL for (int angle = threadIdx.x; angle < angles; angle += blockDim.x) {
    double s, c;
    angle_of(args, first + angle, s, c);
    UNROLL for (int m = 0; m <= ORDER; m++) stage_column(Column(args, s, c, m), tile + angle * PADDED);
  }
#else
  __shared__ double sines[ANGLES], cosines[ANGLES];
  for (int angle = threadIdx.x; angle < angles; angle += blockDim.x) angle_of(args, first + angle, sines[angle], cosines[angle]);
  __syncthreads();
  NO_UNROLL for (int unit = threadIdx.x; unit < angles * SIDE; unit += blockDim.x) {
    const int angle = unit / SIDE;
    stage_column(Column(args, sines[angle], cosines[angle], unit % SIDE), tile + angle * PADDED);
  }
#endif
  __syncthreads();
  Real* target = matrices(args, first);
  // Starting early by the target's misalignment makes each warp write whole cache lines.
  for (int entry = int(threadIdx.x) - int(first * ENTRIES % 32); entry < angles * ENTRIES; entry += blockDim.x)
    if (entry >= 0) target[entry] = tile[entry + PAD * (u32(entry) / PERIOD)];
}

#else
// A warp takes 32 columns of one matrix. Two of the four images of its wedge run along the
// warp; the other two are turned in shared memory first.

constexpr int STRIPS = (SIDE + 31) / 32, CHUNK = 16;

extern "C" __global__ void warpmex_kernel(const Args args) {
  __shared__ Real tiles[MAX_WARPS][32][CHUNK + 1];
  auto& tile = tiles[threadIdx.x / 32];
  const u64 warp = thread_number(args) / 32;
  if (warp >= args.count * STRIPS) return;
  const int lane = threadIdx.x % 32, strip = warp % STRIPS * 32;
  double s, c;
  angle_of(args, warp / STRIPS, s, c);
  Real* matrix = matrices(args, warp / STRIPS);
  Column column(args, s, c, wm_min(strip + lane, ORDER));
  const int m = strip + lane, deepest = wm_min(ORDER / 2, wm_min(strip + 31, ORDER - strip));
  NO_UNROLL for (int first = 0; first <= deepest; first += CHUNK) {
    double values[CHUNK];
    column.next(first, values);
    UNROLL for (int k = 0; k < CHUNK; k++) {
      const int n = first + k;
      const Real value = tile[lane][k] = values[k];
      if (n < m && n < ORDER - m) matrix[m + n * SIDE] = mirrored(value, n, m);
      if (n <= m && n < ORDER - m) matrix[ORDER - m + (ORDER - n) * SIDE] = value;
    }
    __syncwarp();
    UNROLL for (int k = 0; k < CHUNK; k++) {
      const int from = k * (32 / CHUNK) + lane / CHUNK, m = strip + from, n = first + lane % CHUNK;
      const Real value = tile[from][lane % CHUNK];
      if (n <= m && n <= ORDER - m) matrix[n + m * SIDE] = value;
      if (n < m && n <= ORDER - m) matrix[ORDER - n + (ORDER - m) * SIDE] = mirrored(value, n, m);
    }
    __syncwarp();
  }
}
#endif

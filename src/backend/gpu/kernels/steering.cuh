// Steering matrices of order ORDER and type Real. `backend/steering.rs` has the recurrence and the
// WEIGHTS. The words are the angles, the matrices and the angles' scale.

constexpr int SIDE = ORDER + 1, ENTRIES = SIDE * SIDE;

DEVICE void angle_of(const Args& args, u64 index, double& s, double& c) {
  sincos(double(__ldg((const Real*)args.words[0] + index)) * from_bits<double>(args.words[2]), &s, &c);
}

DEVICE Real* matrices(const Args& args, u64 first) {
  Real* address = (Real*)args.words[1];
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
  double s, c, now, before = 0;
  int m, last;

  DEVICE Column(double s, double c, int m) : s(s), c(c), now(WEIGHTS[m]), m(m), last(wm_min(m, ORDER - m)) {}

  // The entries of rows first, first + 1, ... that are in the wedge.
  template <int ROWS> DEVICE void next(int first, double (&values)[ROWS]) {
    const double c2 = c * c, s2 = s * s, sc = s * c;
    double slope = fma(double(m - first), c2, -double(ORDER - m - first) * s2);
    UNROLL for (int k = 0; k < ROWS; k++) {
      const int n = first + k;
      values[k] = now;
      now = fma(fma(double(k), s2 - c2, slope), now, -(WEIGHTS[SIDE + n] * (sc * sc)) * before) * WEIGHTS[2 * SIDE + n];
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

DEVICE Real mirrored(Real value, int n, int m) { return (m - n) & 1 ? -value : value; }

#if STAGED
// A block builds the wedges of ANGLES matrices in shared memory, then writes the whole matrices in
// order. Writing each wedge's four images directly leaves partial sectors, and takes twice as long.

constexpr int DEPTH = ORDER / 2 + 1, CHUNKS = (DEPTH + 10) / 11, CHUNK = (DEPTH + CHUNKS - 1) / CHUNKS;

DEVICE int wedge_index(int n, int m) { return n * (SIDE - n) + m; }

DEVICE void stage_column(Column column, Real* wedge) {
  _Pragma("unroll (CHUNKS <= 3 ? CHUNKS : 1)") for (int first = 0; first < DEPTH; first += CHUNK) {
    if (first > column.last) break;
    double values[CHUNK];
    column.next(first, values);
    UNROLL for (int k = 0; k < CHUNK; k++)
      if (first + k <= column.last) wedge[wedge_index(first + k, column.m)] = values[k];
  }
}

DEVICE Real entry_of(const Real* wedges, u32 entry) {
  const int within = entry % ENTRIES, n = within % SIDE, m = within / SIDE;
  const int low = wm_min(n, m), high = wm_max(n, m);
  const bool turned = n + m > ORDER;
  const Real value = wedges[entry / ENTRIES * WEDGE + (turned ? wedge_index(ORDER - high, ORDER - low) : wedge_index(low, high))];
  return n > m ? mirrored(value, n, m) : value;
}

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  const u64 first = block_number(args) * ANGLES;
  const int angles = wm_min(args.count - first, u64(ANGLES));
#if WHOLE_MATRIX_THREADS
  Real* wedges = (Real*)shared_memory;
  NO_UNROLL for (int angle = threadIdx.x; angle < angles; angle += blockDim.x) {
    double s, c;
    angle_of(args, first + angle, s, c);
    UNROLL for (int m = 0; m <= ORDER; m++) stage_column(Column(s, c, m), wedges + angle * WEDGE);
  }
#else
  double *sines = (double*)shared_memory, *cosines = sines + ANGLES;
  Real* wedges = (Real*)(cosines + ANGLES);
  NO_UNROLL for (int angle = threadIdx.x; angle < angles; angle += blockDim.x) angle_of(args, first + angle, sines[angle], cosines[angle]);
  __syncthreads();
  NO_UNROLL for (u32 unit = threadIdx.x; unit < angles * SIDE; unit += blockDim.x) {
    const int angle = unit / SIDE;
    stage_column(Column(sines[angle], cosines[angle], unit % SIDE), wedges + angle * WEDGE);
  }
#endif
  __syncthreads();
  Real* target = matrices(args, first);
  // Starting early by the target's misalignment makes each warp write whole cache lines.
  int entry = int(threadIdx.x) - int(first * ENTRIES % 32);
  if (entry < 0) entry += blockDim.x;
  _Pragma("unroll 4") for (; entry < angles * ENTRIES; entry += blockDim.x) target[entry] = entry_of(wedges, entry);
}

#else
// For a wedge that does not fit shared memory. A warp takes 32 columns of one matrix. Two of the
// four images run along the warp; the other two are turned in a tile first.

constexpr int STRIPS = (SIDE + 31) / 32, CHUNK = TILE_PITCH - 1;

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  Real(*tile)[TILE_PITCH] = (Real(*)[TILE_PITCH])shared_memory + threadIdx.x / 32 * 32;
  const u64 warp = thread_number(args) / 32;
  if (warp >= args.count * STRIPS) return;
  const int lane = threadIdx.x % 32, strip = warp % STRIPS * 32;
  double s, c;
  angle_of(args, warp / STRIPS, s, c);
  Real* matrix = matrices(args, warp / STRIPS);
  Column column(s, c, wm_min(strip + lane, ORDER));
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

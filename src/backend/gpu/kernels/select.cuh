// A block finds the element of one rank in one column, and the next, by narrowing its key a byte at a time.
// The buffers are the columns, the ranks from 0 and the two results. Then come the length and the ranks of a column.

template <bool IS_WIDE> struct KeyOf { typedef u32 Type; };
template <> struct KeyOf<true> { typedef u64 Type; };
typedef KeyOf<sizeof(Value) == 8>::Type Key;
constexpr u32 BITS = 8 * sizeof(Value), AT_ONCE = 8;
constexpr u64 TOP = 1ull << (BITS - 1), LAST = TOP - 1 + TOP;

// As `key_of`, but a zero keeps its sign.
DEVICE Key whole_key(Value value) {
  if constexpr (!is_float<Value>) return Key(key_of(value));
  else {
    const Key bits = to_bits(value);
    return value != value ? Key(LAST) : bits ^ Key(bits & TOP ? LAST : TOP);
  }
}

template <class T> DEVICE T value_of(Key key) {
  if constexpr (!is_float<T>) return T(key + u64(least<T>));
  else return from_bits<T>(key ^ Key(key & TOP ? TOP : LAST));
}

template <class Visit> DEVICE void for_keys(const Value* column, u32 length, Visit visit) {
  NO_UNROLL for (u32 first = threadIdx.x; first < length; first += AT_ONCE * BLOCK) {
    Value values[AT_ONCE] = {};
    UNROLL for (u32 n = 0; n < AT_ONCE; n++)
      if (first + n * BLOCK < length) load(u64(column + first + n * BLOCK), values[n]);
    UNROLL for (u32 n = 0; n < AT_ONCE; n++)
      if (first + n * BLOCK < length) visit(whole_key(values[n]));
  }
}

struct Shared {
  Key least[2];
  u32 counts[BLOCK], warp_totals[BLOCK / 32], digit, rank, ties;
};

// Each thread has the count of one digit. The one whose digit holds the rank says so.
DEVICE void choose_digit(Shared& shared, u32 rank) {
  const u32 count = shared.counts[threadIdx.x], running = running_count(count, shared.warp_totals);
  if (running - count <= rank && rank < running) shared.digit = threadIdx.x, shared.rank = rank - (running - count), shared.ties = count;
  __syncthreads();
}

extern "C" __global__ void __launch_bounds__(BLOCK) warpmex_kernel(const Args args) {
  announce(args);
  Shared& shared = *(Shared*)shared_memory;
  const u64 job = block_number(args);
  const u32 length = args.words[4];
  const Value* column = (const Value*)args.words[0] + job / args.words[5] * length;
  u32 rank = wm_min(__ldg((const u32*)args.words[1] + job), length - 1), ties = length;
  // The keys that may still be it are `low` and up to `spread` more.
  Key low = 0, spread = LAST;
  if (threadIdx.x < 2) shared.least[threadIdx.x] = LAST;
  NO_UNROLL for (int shift = BITS - 8; shift >= 0 && (ties > 1 || spread == Key(LAST)); shift -= 8) {
    shared.counts[threadIdx.x] = 0;
    __syncthreads();
    for_keys(column, length, [&](Key key) {
      if (key - low <= spread) atomicAdd(shared.counts + u32((key - low) >> shift), 1u);
    });
    __syncthreads();
    choose_digit(shared, rank);
    low += Key(shared.digit) << shift, spread >>= 8, rank = shared.rank, ties = shared.ties;
  }
  Key found[2] = {Key(LAST), Key(LAST)};
  for_keys(column, length, [&](Key key) {
    if (key >= low) found[0] = wm_min(found[0], key);
    if (key > low + spread) found[1] = wm_min(found[1], key);
  });
  UNROLL for (int k = 0; k < 2; k++) {
    UNROLL for (int distance = 1; distance < 32; distance *= 2) found[k] = wm_min(found[k], shuffle(found[k], threadIdx.x ^ distance));
    if (threadIdx.x % 32 == 0) atomicMin(shared.least + k, found[k]);
  }
  __syncthreads();
  if (threadIdx.x < 2) ((Value*)args.words[2 + threadIdx.x])[job] = value_of<Value>(shared.least[threadIdx.x && rank + 1 == ties]);
}

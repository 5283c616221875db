// Strided reads and writes, as wide as alignment allows.

template <int BYTES> struct WordOf;
template <> struct WordOf<1> { typedef u8 Type; };
template <> struct WordOf<2> { typedef u16 Type; };
template <> struct WordOf<4> { typedef u32 Type; };
template <> struct WordOf<8> { typedef uint2 Type; };
template <> struct WordOf<16> { typedef uint4 Type; };

// The widest word that divides an object. Addresses of such objects are aligned to it.
template <class T> using Word = typename WordOf<sizeof(T) % 16 ? sizeof(T) & (0 - sizeof(T)) : 16>::Type;

// Takes words apart. Left to itself, the compiler spends two instructions on each byte.
template <class Words, class T> DEVICE void unpack(const Words& words, T& value) { memcpy(&value, words, sizeof(T)); }

template <class Words, class T, int N> DEVICE void unpack(const Words& words, T (&values)[N][1]) {
  if constexpr (sizeof(T) > 1 || is_signed<T> || N < 4) memcpy(values, words, sizeof values);
  else {
    u32 quads[N / 4];
    memcpy(quads, words, N);
    UNROLL for (int k = 0; k < N; k++) {
      const u32 byte = __byte_perm(quads[k / 4], 0, 0x4440 + k % 4);
      __builtin_assume(byte <= T(255));
      const u8 narrow = byte;
      memcpy(values[k], &narrow, 1);
    }
  }
}

// What is read ONCE leaves the cache first, which keeps a fold's partial results there.
// What is FRESH was written by this block, so it cannot come through the cache of constant data.
enum Caching { KEPT, ONCE, FRESH };

template <Caching CACHING = KEPT, class T> DEVICE void load(u64 address, T& value) {
  Word<T> words[sizeof(T) / sizeof(Word<T>)];
  const Word<T>* source = (const Word<T>*)address;
  UNROLL for (u32 k = 0; k < sizeof(T) / sizeof(Word<T>); k++)
    words[k] = CACHING == FRESH ? source[k] : CACHING == ONCE ? __ldcs(source + k) : __ldg(source + k);
  unpack(words, value);
}

// The compiler may split a plain assignment into narrow stores, which halves the rate.
template <class T> DEVICE void store(u64 address, const T& value) {
  Word<T> words[sizeof(T) / sizeof(Word<T>)];
  memcpy(words, &value, sizeof(T));
  UNROLL for (u32 k = 0; k < sizeof(T) / sizeof(Word<T>); k++) __stwb((Word<T>*)address + k, words[k]);
}

// Reads narrow records from any address as whole words, and nothing past the last valid one.
template <class Record, int N> DEVICE void load_shifted(u64 address, int valid, Record (&values)[N]) {
  constexpr int COUNT = sizeof values / 4;
  const u32 shift = address % 4, bytes = shift + valid * sizeof(Record);
  const u64 start = address - shift;
  u16 pair = 0;
  u8 odd = 0;
  if (bytes & 2) load(start + bytes / 4 * 4, pair);
  if (sizeof(Record) == 1 && bytes & 1) load(start + bytes - 1, odd);
  u32 words[COUNT + 1];
  UNROLL for (int k = 0; k <= COUNT; k++) {
    words[k] = pair | u32(odd) << 8 * (bytes & 2);
    if (k < COUNT && (4 * k + 4 <= valid * sizeof(Record) || 4 * k + 4 <= bytes)) load(start + 4 * k, words[k]);
  }
  UNROLL for (int k = 0; k < COUNT; k++) words[k] = __funnelshift_r(words[k], words[k + 1], 8 * shift);
  unpack(words, values);
}

// Reads a table of `count` values, giving 0 past its end.
template <class T> DEVICE T table_value(u64 address, u64 count, u64 index) {
  T value = 0;
  if (index < count) load(address + index * sizeof(T), value);
  return value;
}

// How the records of a thread's adjacent positions lie.
// PACKED and ADJACENT ones touch, and PACKED ones start on a word.
// REPEATED ones are one record, and STEPPED ones lie evenly apart.
// STAGED is for wide records, one to a thread: the whole warp moves its 32 through shared memory.
// TURNED is for a transpose, where neighbouring lanes lie far apart: the warp reads its tile by rows.
// SLAB is for short columns of bytes that start anywhere: the block copies all of its columns first.
enum Access { PACKED, ADJACENT, REPEATED, STEPPED, SCATTERED, STAGED, TURNED, SLAB };

// A block's columns lie in shared memory as they do in their words of 16 bytes.
struct Slab {
  u64 first, start;

  DEVICE Slab(const Args& args, int place)
      : first(block_number(args) * (blockDim.x >> args.lane_bits) * args.length), start(args.words[place] + args.words[place + 1] + first) {}

  DEVICE void fill(const Args& args) const {
    const u32 columns = wm_min(args.count - block_number(args) * blockDim.x, u64(blockDim.x)) >> args.lane_bits;
    const u32 bytes = start % 16 + columns * u32(args.length);
    const uint4* words = (const uint4*)(start - start % 16);
    constexpr int HELD = 8;
    NO_UNROLL for (u32 word = threadIdx.x; word < bytes / 16; word += HELD * blockDim.x) {
      uint4 held[HELD];
      UNROLL for (int k = 0; k < HELD; k++)
        if (word + k * blockDim.x < bytes / 16) held[k] = __ldg(words + word + k * blockDim.x);
      UNROLL for (int k = 0; k < HELD; k++)
        if (word + k * blockDim.x < bytes / 16) shared_memory[word + k * blockDim.x] = held[k];
    }
    if (const u32 byte = bytes / 16 * 16 + threadIdx.x; byte < bytes) ((u8*)shared_memory)[byte] = __ldg((const u8*)words + byte);
    __syncthreads();
  }

  template <class Record, int N> DEVICE void read(u32 position, int valid, Record (&values)[N]) const {
    const u32 byte = position - u32(first) + u32(start % 16), *source = (const u32*)shared_memory + byte / 4;
    if (N == 1 || valid == 1) {
      UNROLL for (int k = 0; k < N; k++) memcpy(values[k], (const u8*)shared_memory + byte, 1);
      return;
    }
    u32 words[(N + 3) / 4];
    UNROLL for (int k = 0; k < N / 4; k++) words[k] = __funnelshift_r(source[k], source[k + 1], 8 * byte);
    unpack(words, values);
  }
};

// A warp's records in shared memory, each padded to an odd length to spread the banks.
template <class T, int WIDTH> struct Stage {
  T* tile = (T*)((u8*)shared_memory + threadIdx.x / 32 * 32 * STAGE_BYTES);
  T* own;
  int count;

  DEVICE Stage(const Args& args, index_t position)
      : own(tile + position % 32 * (WIDTH | 1)), count(wm_min(index_t(args.length) - position / 32 * 32, index_t(32)) * WIDTH) {
    __syncwarp();
  }

  // Visits this lane's share of the values, in memory order.
  template <class Move> DEVICE void each(Move move) {
    UNROLL for (int k = 0; k < WIDTH; k++)
      if (u32 at = k * 32 + threadIdx.x % 32; at < count) move(k, at * sizeof(T), tile[at + (WIDTH % 2 ? 0 : at / WIDTH)]);
  }
};

template <class T, int WIDTH> DEVICE void read_staged(const Args& args, index_t position, u64 warp_address, T (&values)[WIDTH]) {
  Stage<T, WIDTH> stage(args, position);
  stage.each([&](int k, u32 offset, T&) { load(warp_address + offset, values[k]); });
  stage.each([&](int k, u32, T& slot) { slot = values[k]; });
  __syncwarp();
  UNROLL for (int k = 0; k < WIDTH; k++) values[k] = stage.own[k];
}

template <class T, int WIDTH> DEVICE void write_staged(const Args& args, index_t position, u64 warp_address, const T (&values)[WIDTH]) {
  Stage<T, WIDTH> stage(args, position);
  if (position % 32 == threadIdx.x % 32) {
    UNROLL for (int k = 0; k < WIDTH; k++) stage.own[k] = values[k];
  }
  __syncwarp();
  stage.each([&](int, u32 offset, T& slot) { store(warp_address + offset, slot); });
}

// Each lane gets the N records of its own row, which lie `along` apart. Rows lie `down` apart.
template <class Record, int N> DEVICE void read_turned(u64 address, index_t corner, index_t along, index_t down, Record (&values)[N]) {
  Word<Record>* tile = (Word<Record>*)((u8*)shared_memory + threadIdx.x / 32 * 32 * STAGE_BYTES);
  const u32 lane = threadIdx.x % 32, row = lane / N, column = lane % N;
  UNROLL for (int k = 0; k < N; k++) load(address + u64(index_t(corner + column * along + (row + 32 / N * k) * down)) * sizeof(Record), values[k]);
  __syncwarp();
  UNROLL for (int k = 0; k < N; k++) memcpy(&tile[(row + 32 / N * k) * (N + 1) + column], values[k], sizeof(Record));
  __syncwarp();
  UNROLL for (int k = 0; k < N; k++) memcpy(values[k], &tile[lane * (N + 1) + k], sizeof(Record));
}

// A layout of RANK axes; 0 is one axis of stride 1. The words at PLACE are the address, the offset
// and the strides, and those at EXTENTS a Divider for each axis but the last. A CLAMPED one may leave
// its buffer. Its offset is then from the buffer's start, and the last index follows its strides.
template <int RANK, Access ACCESS, int PLACE, int EXTENTS, Caching CACHING, bool CLAMPED> struct Port {
  static DEVICE index_t stride(const Args& args, int axis) { return RANK ? args.words[PLACE + 2 + axis] : 1; }

  static DEVICE index_t index(const Args& args, index_t position) {
    index_t at = args.words[PLACE + 1];
    UNROLL for (int axis = 0; axis < RANK - 1; axis++) {
      const int k = EXTENTS + 3 * axis;
      at += split_off(position, Divider{args.words[k], args.words[k + 1], args.words[k + 2]}) * stride(args, axis);
    }
    return at + position * stride(args, RANK ? RANK - 1 : 0);
  }

  // The index of position `first + k`. Past `valid` it repeats the last, which is safe to read.
  static DEVICE index_t nth(const Args& args, index_t first, int k, int valid) {
    k = wm_min(k, valid - 1);
    return ACCESS == SCATTERED ? index(args, first + k) : index(args, first) + k * (ACCESS <= ADJACENT ? 1 : ACCESS == REPEATED ? 0 : stride(args, 0));
  }

  template <class Record> static DEVICE u64 address(const Args& args, index_t index) {
    return args.words[PLACE] + u64(index) * sizeof(Record);
  }

  template <int N> static DEVICE void indices(const Args& args, index_t first, int valid, u64 (&values)[N][1]) {
    UNROLL for (int k = 0; k < N; k++) values[k][0] = nth(args, first, k, valid);
  }

  template <class Record, int N>
  static DEVICE void read(const Args& args, index_t first, int valid, Record (&values)[N]) {
    if constexpr (CLAMPED || CACHING == FRESH) {
      // Indices before the start have wrapped around. A packed vector is wholly inside, or wholly outside.
      const index_t last = CLAMPED ? args.words[PLACE + 2 + RANK] : ~0ull;
      if (ACCESS == PACKED && valid == N) return load<CACHING>(address<Record>(args, wm_min(index(args, first), index_t(last + 1 - N))), values);
      UNROLL for (int k = 0; k < N; k++) load<CACHING>(address<Record>(args, wm_min(nth(args, first, k, valid), last)), values[k]);
      return;
    }
    if constexpr (ACCESS == SLAB) return Slab(args, PLACE).read(first, valid, values);
    if constexpr (ACCESS == STAGED) return read_staged(args, first, address<Record>(args, index(args, first / 32 * 32)), values[0]);
    if constexpr (ACCESS == TURNED && N > 1)
      return read_turned(args.words[PLACE], index(args, first / (32 * N) * (32 * N)), stride(args, 0), stride(args, 1), values);
    if (ACCESS == PACKED && valid == N) return load<CACHING>(address<Record>(args, index(args, first)), values);
    if constexpr (ACCESS <= ADJACENT) {
      const u64 start = address<Record>(args, index(args, first));
      if constexpr (sizeof(Record) < 4 && sizeof values >= 4) return load_shifted(start, valid, values);
      UNROLL for (int k = 0; k < N; k++) load<CACHING>(start + wm_min(k, valid - 1) * sizeof(Record), values[k]);
    } else {
      UNROLL for (int k = 0; k < N; k++) load(address<Record>(args, nth(args, first, k, valid)), values[k]);
    }
  }

  template <class Record, int N>
  static DEVICE void write(const Args& args, index_t first, int valid, const Record (&values)[N]) {
    if constexpr (ACCESS == STAGED) return write_staged(args, first, address<Record>(args, index(args, first / 32 * 32)), values[0]);
    const u64 start = address<Record>(args, index(args, first));
    const bool on_word = ACCESS == PACKED || (ACCESS == ADJACENT && start % sizeof(Word<Record[N]>) == 0);
    if (on_word && valid == N) return store(start, values);
    UNROLL for (int k = 0; k < N; k++)
      if (k < valid) store(address<Record>(args, nth(args, first, k, valid)), values[k]);
  }
};

template <class T> DEVICE T shuffle(T value, int from_lane) {
  if constexpr (sizeof(T) < 4) return T(__shfl_sync(~0u, int(value), from_lane));
  else return __shfl_sync(~0u, value, from_lane);
}

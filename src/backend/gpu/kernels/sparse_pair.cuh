// Fills the product of two sparse matrices. A thread merges the rows that one row of the left matrix picks, of
// which there are at most CURSORS. It leaves CHUNK entries at a time in shared memory, so that its warp can write
// whole sectors. The buffers are both matrices' starts, columns and values, and then the product's starts, rows,
// columns and values. The last word is the number of rows.

constexpr u32 NONE = ~0u, PITCH = CHUNK + 1;

template <class T> DEVICE T read_at(const Args& args, int buffer, u32 place) { return __ldg((const T*)args.words[buffer] + place); }

// A place in a row of the right matrix, and the column there.
struct Cursor {
  u32 place, end, column;
  Value factor;

  DEVICE void look(const Args& args) { column = place < end ? read_at<u32>(args, 4, place) : NONE; }
};

extern "C" __global__ void __launch_bounds__(BLOCK) warpmex_kernel(const Args args) {
  announce(args);
  const u32 lane = threadIdx.x % 32, height = args.words[10], row = wm_min(thread_number(args), u64(height)), below = row + (row < height);
  const u32 first = read_at<u32>(args, 0, row), picked = read_at<u32>(args, 0, below) - first;
  Cursor cursors[CURSORS] = {};
  UNROLL for (u32 k = 0; k < CURSORS; k++) {
    if (k < picked) {
      const u32 inner = read_at<u32>(args, 1, first + k);
      cursors[k] = {read_at<u32>(args, 3, inner), read_at<u32>(args, 3, inner + 1), NONE, read_at<Value>(args, 2, first + k)};
    }
    cursors[k].look(args);
  }
  Value* sums = (Value*)shared_memory + (threadIdx.x - lane) * PITCH;
  u32* columns = (u32*)((Value*)shared_memory + blockDim.x * PITCH) + (threadIdx.x - lane) * PITCH;
  u32 target = read_at<u32>(args, 6, row), left = read_at<u32>(args, 6, below) - target;
  while (__ballot_sync(~0u, left)) {
    const u32 made = wm_min(left, u32(CHUNK));
    NO_UNROLL for (u32 n = 0; n < made; n++) {
      u32 column = NONE;
      Value sum = 0;
      UNROLL for (u32 k = 0; k < CURSORS; k++) column = wm_min(column, cursors[k].column);
      UNROLL for (u32 k = 0; k < CURSORS; k++) {
        if (cursors[k].column != column) continue;
        sum += cursors[k].factor * read_at<Value>(args, 5, cursors[k].place++);
        cursors[k].look(args);
      }
      columns[lane * PITCH + n] = column, sums[lane * PITCH + n] = sum;
    }
    __syncwarp();
    for (u32 owner = lane / CHUNK, n = lane % CHUNK; owner < 32; owner += 32 / CHUNK) {
      const u32 own_row = __shfl_sync(~0u, row, owner), place = __shfl_sync(~0u, target, owner) + n;
      if (n >= __shfl_sync(~0u, made, owner)) continue;
      ((u32*)args.words[7])[place] = own_row;
      ((u32*)args.words[8])[place] = columns[owner * PITCH + n];
      ((Value*)args.words[9])[place] = sums[owner * PITCH + n];
    }
    __syncwarp();
    target += made, left -= made;
  }
}

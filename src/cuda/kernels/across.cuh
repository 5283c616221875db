// Folds and scans along a later dimension. A thread walks one segment for VECTOR adjacent
// results, ROWS_AT_ONCE elements at a time, and its neighbours read the memory beside it.

struct Walk {
  index_t unit, segment, first, step, length;

  DEVICE Walk(const Args& args) {
    index_t outer = unit = thread_number(args) * VECTOR, inner = args.inner.divisor;
    index_t within = split_off(outer, args.inner);
    segment = split_off(outer, args.segments);
    index_t start = args.woven ? segment : segment * index_t(args.run), rest = index_t(args.length) - start;
    first = (outer * index_t(args.length) + start) * inner + within;
    step = args.woven ? index_t(args.segments.divisor) * inner : inner;
    length = args.woven ? quotient(rest - 1, args.segments.magic, args.segments.shift) + 1 : wm_min(index_t(args.run), rest);
  }
};

DEVICE void absorb(const Args& args, Lane& lane, bool started, Item (&total)[VECTOR], const Item (&items)[VECTOR]) {
  UNROLL for (int k = 0; k < VECTOR; k++) total[k] = started ? combine(args, lane, total[k], items[k]) : items[k];
}

template <int ROWS>
DEVICE void take_rows(const Args& args, Lane& lane, const Walk& walk, index_t row, bool& started, Item (&total)[VECTOR]) {
  Item items[ROWS][VECTOR] = {};
  produce(args, lane, walk.first + row * walk.step, walk.step, VECTOR, items);
#if SCAN
  UNROLL for (int r = 0; r < ROWS; r++) {
    absorb(args, lane, started || r > 0, total, items[r]);
    finish_and_store(args, lane, walk.first + (row + r) * walk.step, VECTOR, total);
  }
#else
  UNROLL for (int distance = 1; distance < ROWS; distance *= 2) {
    UNROLL for (int r = 0; r + distance < ROWS; r += 2 * distance) absorb(args, lane, true, items[r], items[r + distance]);
  }
  absorb(args, lane, started, total, items[0]);
#endif
  started = true;
}

extern "C" __global__ void warpmex_kernel(const Args args) {
  if (thread_number(args) >= args.count) return;
  Walk walk(args);
  Lane lane;
  Item total[VECTOR] = {};
  bool started = SCAN && walk.segment > 0;
  if (started) get_carries(args, walk.unit - index_t(args.inner.divisor), total);
  index_t row = 0;
  if (ROWS_AT_ONCE > 1) {
    NO_UNROLL for (; row + ROWS_AT_ONCE <= walk.length; row += ROWS_AT_ONCE)
      take_rows<ROWS_AT_ONCE>(args, lane, walk, row, started, total);
  }
  NO_UNROLL for (; row < walk.length; row++) take_rows<1>(args, lane, walk, row, started, total);
  if (!SCAN) finish_and_store(args, lane, walk.unit, VECTOR, total);
}

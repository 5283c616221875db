// Folds and scans along the first dimension. A group of lanes within one warp, or a team of
// warps, shares a segment, and in each round every lane takes VECTOR adjacent elements. Counts of
// valid elements stand in for an identity, so any associative operator will do.

// A partial vector of so many elements costs three whole ones, so lanes take its elements singly.
constexpr bool SPREADS_REST = !KEEPS_ORDER && VECTOR >= 16;

struct Group {
  int lane, lanes;
  // The lane of the warp where the group starts.
  int base;
  index_t number, segment, first;
  u32 length;

  DEVICE Group(const Args& args, u64 thread) {
    lanes = 1 << args.lane_bits;
    lane = threadIdx.x & (lanes - 1);
    base = threadIdx.x % 32 - lane;
    index_t outer = number = thread >> args.lane_bits;
    segment = split_off(outer, args.segments);
    index_t start = segment * index_t(args.run);
    first = outer * index_t(args.length) + start;
    // Idle lanes stay, because a shuffle needs the whole warp.
    length = thread < args.count ? wm_min(index_t(args.run), index_t(args.length) - start) : 0;
  }

  // Where the segment's pieces start. Each lane has one in each round.
  DEVICE u32 start_of(u32 piece) const {
    return SPREADS_REST && piece > length / VECTOR ? piece + length / VECTOR * (VECTOR - 1) : piece * VECTOR;
  }

  DEVICE u32 offset(int round) const { return start_of(round * lanes + lane); }

  DEVICE int valid(int round) const {
    const u32 left = wm_subtract(length, offset(round));
    return wm_min(left, SPREADS_REST && left < VECTOR ? 1u : VECTOR);
  }

  // Whether the lane `distance` further on has an element in this round.
  DEVICE bool has(int round, int distance) const { return start_of(round * lanes + lane + distance) < length; }

  DEVICE int busy_warps() const {
    int warps = 1;
    UNROLL for (int warp = 1; warp < TEAM; warp++) warps += start_of(32 * warp) < length;
    return warps;
  }
};

#if !FOLDS

// The map that ends a chain.
DEVICE void take_segment(const Args& args, Lane& lane, u64 thread) {
  const Group group(args, thread);
  int round = 0;
  NO_UNROLL for (; group.valid(round + ROWS_AT_ONCE - 1) == VECTOR; round += ROWS_AT_ONCE) {
    Item items[ROWS_AT_ONCE][VECTOR] = {};
    const index_t first = group.first + group.offset(round), step = group.lanes * VECTOR;
    produce(args, lane, first, step, VECTOR, items);
    UNROLL for (int row = 0; row < ROWS_AT_ONCE; row++) finish_and_store(args, lane, first + row * step, VECTOR, items[row]);
  }
  NO_UNROLL for (; group.valid(round) > 0; round++) {
    NO_UNROLL for (int k = 0; k < group.valid(round); k++) {
      const Item item[1] = {item_at(args, lane, group.first + group.offset(round) + k)};
      finish_and_store(args, lane, group.first + group.offset(round) + k, 1, item);
    }
  }
}

#elif !SCAN

// Leaves the fold of the group's items in its first lane.
DEVICE void join_lanes(const Args& args, Lane& lane, const Group& group, int round, Item& item) {
  UNROLL for (int distance = 1; distance < 32 && distance < group.lanes; distance *= 2) {
    Item right = shuffle(item, group.base + group.lane + distance);
    if (group.lane % (2 * distance) == 0 && group.has(round, distance)) item = combine(args, lane, item, right);
  }
}

DEVICE void take_segment(const Args& args, Lane& lane, u64 thread) {
  const Group group(args, thread);
  Item total[1] = {};
  int round = 0;
  // Narrow elements are loaded for several rounds at once. The order of folding is the same.
  NO_UNROLL for (; ROWS_AT_ONCE > 1 && group.valid(round + ROWS_AT_ONCE - 1) == VECTOR; round += ROWS_AT_ONCE) {
    Item items[ROWS_AT_ONCE][VECTOR] = {};
    produce(args, lane, group.first + group.offset(round), group.lanes * VECTOR, VECTOR, items);
    UNROLL for (int row = 0; row < ROWS_AT_ONCE; row++) {
      const Item folded = fold_vector(args, lane, VECTOR, items[row]);
      total[0] = row == 0 && round == 0 ? folded : combine(args, lane, total[0], folded);
    }
  }
  NO_UNROLL for (; SPREADS_REST ? group.valid(round) > 0 : round < int(args.rounds); round++) {
    Item items[1][VECTOR] = {};
    int count = group.valid(round);
    if (count) for_valid(count, SPREADS_REST ? 1 : count, [&](int valid) {
      produce(args, lane, group.first + group.offset(round), 0, valid, items);
      fold_vector(args, lane, valid, items[0]);
    });
    if (KEEPS_ORDER) join_lanes(args, lane, group, round, items[0][0]);
    if (round == 0) total[0] = items[0][0];
    else if (count && (!KEEPS_ORDER || group.lane == 0)) total[0] = combine(args, lane, total[0], items[0][0]);
  }
  if (!KEEPS_ORDER) join_lanes(args, lane, group, 0, total[0]);
  if (!KEEPS_ORDER && args.teamed) join_team(args, lane, group.busy_warps(), total);
  if (group.lane == 0 && group.length) finish_and_store(args, lane, group.number, 1, total);
}

#ifndef PHASES
extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  Lane lane = tabulate(args);
#ifdef SLAB_PLACE
  Slab(args, SLAB_PLACE).fill(args);
#endif
  take_segment(args, lane, thread_number(args));
}
#endif

#elif STEADY

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  Lane lane = tabulate(args);
  Group group(args, thread_number(args));
  const Joint<1> joint(args, group.segment > 0 && group.length, group.number, group.number - 1);
  Item earlier = {};
  for (int round = 0; round < int(args.rounds); round++) {
    Item items[1][VECTOR] = {};
    Item(&own)[VECTOR] = items[0];
    const int valid = group.valid(round);
    const index_t first = group.first + group.offset(round);
    if (valid) produce(args, lane, first, 0, valid, items);
    earlier = scan_round(args, lane, group.lanes, round > 0, earlier, own);
    UNROLL for (int k = 0; k < VECTOR; k++) own[k] = joint.applied(args, lane, own[k], 0);
    if (valid) finish_and_store(args, lane, first, valid, own);
  }
}

#else

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  Lane lane = tabulate(args);
  Group group(args, thread_number(args));
  Item carry[1] = {};
  bool carried = group.segment > 0 && group.length;
  if (carried) get_carries(args, group.number - 1, carry);
  for (int round = 0; round < int(args.rounds); round++) {
    Item items[1][VECTOR] = {};
    int valid = group.valid(round);
    index_t first = group.first + group.offset(round);
    if (valid) produce(args, lane, first, 0, valid, items);
    UNROLL for (int k = 1; k < VECTOR; k++)
      if (k < valid) items[0][k] = combine(args, lane, items[0][k - 1], items[0][k]);

    // Only whole lanes pass their totals on: a short one is the segment's last.
    Item running = items[0][VECTOR - 1];
    UNROLL for (int distance = 1; distance < 32 && distance < group.lanes; distance *= 2) {
      Item left = shuffle(running, group.base + group.lane - distance);
      if (group.lane >= distance && valid == VECTOR) running = combine(args, lane, left, running);
    }
    if (carried && valid == VECTOR) running = combine(args, lane, carry[0], running);
    Item before = shuffle(running, group.base + group.lane - 1);
    if (group.lane == 0) before = carry[0];
    UNROLL for (int k = 0; k < VECTOR; k++)
      if (k < valid && (carried || group.lane > 0)) items[0][k] = combine(args, lane, before, items[0][k]);
    if (valid) finish_and_store(args, lane, first, valid, items[0]);
    carry[0] = shuffle(running, group.base + group.lanes - 1);
    carried = true;
  }
}

#endif

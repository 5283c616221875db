// Parts of the scans that `Pass::steady` describes. Their operators cannot fail, so items past the
// end are combined like any other.

// The running form of the tree that folds N items. Each level moves a whole right half by the total
// of the left, so rounding cannot change the order of two results.
template <int N, class At> DEVICE void scan_tree(const Args& args, Lane& lane, At at) {
  UNROLL for (int half = 1; half < N; half *= 2) {
    UNROLL for (int k = half; k < N; k++)
      if (k & half) at(k) = combine(args, lane, at((k & -half) - 1), at(k));
  }
}

DEVICE void put_after(const Args& args, Lane& lane, const Item& left, Item (&own)[VECTOR]) {
  UNROLL for (int k = 0; k < VECTOR; k++) own[k] = combine(args, lane, left, own[k]);
}

// Scans the vectors of a group of lanes as one tree, perhaps after earlier rounds. Returns the last result.
DEVICE Item scan_round(const Args& args, Lane& lane, int lanes, bool has_earlier, const Item& earlier, Item (&own)[VECTOR]) {
  const int place = threadIdx.x % 32;
  scan_tree<VECTOR>(args, lane, [&](int k) -> Item& { return own[k]; });
  UNROLL for (int half = 1; half < 32 && half < lanes; half *= 2) {
    const Item left = shuffle(own[VECTOR - 1], (place & -half) - 1);
    if (place & half) put_after(args, lane, left, own);
  }
  if (has_earlier) put_after(args, lane, earlier, own);
  return shuffle(own[VECTOR - 1], place | (lanes - 1));
}

// What joins N adjacent segments to those before them.
template <int N> struct Joint {
  Item before[N] = {}, total[N] = {}, end[N] = {};
  bool exists;

  DEVICE Joint(const Args& args, bool exists, index_t unit, index_t unit_before) : exists(exists) {
#if SETTLES
    if (!exists) return;
    get_carries(args, unit_before, before);
    get_totals(args, unit, total);
    get_carries(args, unit, end);
#endif
  }

  DEVICE Item applied(const Args& args, Lane& lane, const Item& own, int k) const {
#if SETTLES
    if (exists) return settle(args, lane, own, before[k], total[k], end[k]);
#endif
    return own;
  }
};

// One result for each position. A thread takes VECTOR adjacent positions.

extern "C" __global__ void warpmex_kernel(const Args args) {
  u64 first = thread_number(args) * VECTOR;
  if (first >= args.length) return;
  Lane lane;
  for_valid(wm_min(args.length - first, u64(VECTOR)), [&](int valid) {
    Item items[1][VECTOR] = {};
    produce(args, lane, first, 0, valid, items);
    finish_and_store(args, lane, first, valid, items[0]);
  });
}

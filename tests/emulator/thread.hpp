// What an emulated kernel and the scheduler share.
#pragma once

struct Index { unsigned x; };

// Asks `exchange` for one bit from each lane.
constexpr int ALL_LANES = 32;

struct Thread {
  Index thread, block, block_size;
  // Each returns once the whole block, or the whole warp, has made the same call.
  void (*sync_block)();
  unsigned long long (*exchange)(unsigned long long value, int from_lane);
};

struct Entry {
  void (*run)(const void* argument);
  Thread* current;
  unsigned long argument_bytes;
  char* shared;
  unsigned long shared_bytes;
};

bool run_grid(const Entry& entry, const void* argument, unsigned blocks, unsigned block_size, bool reversed);

// The host's sparse operands that were uploaded last. A solver uses the same few on each step.
#pragma once

#include <list>

#include "calls.h"

namespace warp {

// Octave copies a value that is shared before it changes it, so one that is held here keeps its address and its elements.
inline octave_value kept_on_device(const octave_base_value &value) {
  constexpr size_t MOST_KEPT = 4;
  static auto &kept = *new std::list<std::pair<octave_value, octave_value>>;
  if (!value.issparse()) return borrowed(value);
  kept.remove_if([](const auto &pair) {
    wm_array array;
    wm_message stale;
    return pair.first.get_count() == 1 || library.describe(native(pair.second)->held->handle, &array, &stale) != WM_OK;
  });
  for (const auto &[host, device] : kept)
    if (&host.get_rep() == &value) return device;
  kept.emplace_front(borrowed(value), call(CLASS.c_str(), ovl(borrowed(value))));
  if (kept.size() > MOST_KEPT) kept.pop_back();
  return kept.front().second;
}

// EYE(N) and DIAG(V) store no zeros, and with a sparse matrix they give a sparse one.
inline bool is_structured(const octave_base_value &value) { return (value.is_diag_matrix() || value.is_perm_matrix()) && value.is_double_type(); }

inline bool is_sparse_on_device(const octave_base_value &value) { return native(value) && call("issparse", ovl(borrowed(value))).is_true(); }

inline octave_value compressed(const octave_base_value &value) {
  return is_structured(value) ? call(CLASS.c_str(), call_m("sparse", ovl(borrowed(value)), 1)) : borrowed(value);
}

} // namespace warp

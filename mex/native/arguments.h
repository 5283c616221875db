// Octave's values, described for the library.
#pragma once

#include <cmath>
#include <forward_list>
#include <vector>

#include "value.h"

#include <octave/ov-fcn-handle.h>

namespace warp {

inline wm_class class_of(builtin_type_t type) {
  switch (type) {
  case btyp_double: case btyp_complex: return WM_DOUBLE;
  case btyp_float: case btyp_float_complex: return WM_SINGLE;
  case btyp_int8: return WM_INT8;
  case btyp_int16: return WM_INT16;
  case btyp_int32: return WM_INT32;
  case btyp_int64: return WM_INT64;
  case btyp_uint8: return WM_UINT8;
  case btyp_uint16: return WM_UINT16;
  case btyp_uint32: return WM_UINT32;
  case btyp_uint64: return WM_UINT64;
  case btyp_bool: return WM_LOGICAL;
  case btyp_char: return WM_CHAR;
  default: return WM_OTHER;
  }
}

// The values must outlive it. The usual call, on a few arrays, scalars and ranges, allocates nothing.
class Arguments {
public:
  Arguments(const Function &called, size_t most) : function(called) {
    if (most > FEW) m_more.resize(most), m_more_numbers.resize(most);
    inputs = most > FEW ? m_more.data() : m_few;
    m_numbers = most > FEW ? m_more_numbers.data() : m_few_numbers;
  }
  Arguments(const Arguments &) = delete;

  const Function &function;
  wm_input *inputs;
  size_t count = 0;

  Arguments &add(const octave_base_value &value) {
    inputs[count] = describe(value, m_numbers[count].values);
    count++;
    return *this;
  }
  Arguments &add(const Values &values) {
    for (int k = 0; k < values.length(); k++) add(values(k).get_rep());
    return *this;
  }

private:
  static constexpr size_t FEW = 6, ONE[] = {1, 1}, HANDLE[] = {1, 3};

  struct Numbers {
    double values[3];
  };
  struct Kept {
    octave_value value;
    dim_vector extents;
    std::string text;
    wm_input child;
  };

  static wm_input input(wm_class id, bool is_complex, size_t rank, const void *extents, const void *data) {
    return {id, is_complex, rank, static_cast<const size_t *>(extents), data, 0, nullptr, nullptr};
  }

  // Whole numbers only, since the library must count exactly the values that Octave would.
  static bool list_terms(const octave_base_value &value, double *terms) {
    const auto range = value.range_value();
    terms[0] = range.base(), terms[1] = range.increment(), terms[2] = range.numel();
    const auto is_whole = [](double term) { return term == std::floor(term) && std::abs(term) < 0x1p52; };
    const bool has_negative_zero = (terms[0] == 0 && std::signbit(terms[0])) || (range.limit() == 0 && std::signbit(range.limit()));
    return terms[2] >= 2 && terms[1] != 0 && !has_negative_zero && is_whole(terms[0]) && is_whole(terms[1]) && is_whole(terms[1] * terms[2]);
  }

  wm_input describe(const octave_base_value &value, double *numbers) {
    if (const Native *array = native(value)) return input(WM_UINT64, false, 2, HANDLE, array->held->handle);
    const builtin_type_t type = value.builtin_type();
    if (type == btyp_double && value.is_real_scalar()) return input(WM_DOUBLE, false, 2, ONE, &(numbers[0] = value.double_value()));
    if (value.is_magic_colon()) return input(WM_CHAR, false, 2, ONE, ":");
    if (type == btyp_double && function.takes_ranges && value.is_range() && list_terms(value, numbers)) return input(WM_RANGE, false, 2, ONE, numbers);
    const wm_class id = value.issparse() ? WM_OTHER : class_of(type);
    if (id != WM_OTHER && value.is_scalar_type()) return input(id, value.iscomplex(), 2, ONE, value.mex_get_data());

    Kept &kept = m_kept.emplace_front();
    kept.value = borrowed(value);
    if (id == WM_OTHER) return describe_other(kept, numbers);
    if (value.is_range() || value.is_diag_matrix() || value.is_perm_matrix() || !value.mex_get_data()) kept.value = in_full(kept.value);
    kept.extents = kept.value.dims();
    return input(id, kept.value.iscomplex(), kept.extents.ndims(), &kept.extents.xelem(0), kept.value.mex_get_data());
  }

  static octave_value in_full(const octave_value &value) {
    return value.builtin_type() == btyp_double ? octave_value(value.array_value()) : value.full_value();
  }

  wm_input describe_other(Kept &kept, double *numbers) {
    if (kept.value.isobject() && kept.value.class_name() == CLASS) {
      kept.value = kept.value.map_value().contents("handle")(0);
      return describe(kept.value.get_rep(), numbers);
    }
    kept.text = kept.value.issparse() ? "sparse" : kept.value.class_name();
    kept.extents = kept.value.dims();
    wm_input other = input(WM_OTHER, false, kept.extents.ndims(), &kept.extents.xelem(0), kept.text.c_str());
    if (kept.value.is_function_handle() && kept.value.fcn_handle_value()->is_simple()) {
      kept.child = describe(octave_value(kept.value.fcn_handle_value()->fcn_name()).get_rep(), numbers);
      other.child_count = 1, other.children = &kept.child;
    }
    return other;
  }

  wm_input m_few[FEW];
  Numbers m_few_numbers[FEW], *m_numbers;
  std::vector<wm_input> m_more;
  std::vector<Numbers> m_more_numbers;
  std::forward_list<Kept> m_kept;
};

} // namespace warp

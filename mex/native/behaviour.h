// What the native value asks of the library: indexing, assignment and saving.
#pragma once

#include <utility>

#include "calls.h"

namespace warp {

// WHOS and SAVE visit every variable, so a stale array may not stop them.
template <typename Work> octave_value unless_failing(const octave_value &otherwise, Work work) {
  try {
    return work();
  } catch (const octave::execution_exception &) {
    interpreter->recover_from_exception();
    return otherwise;
  }
}

inline octave_base_value *Native::empty_clone() const { return call("zeros", ovl(0, 0, "like", borrowed(*this))).get_rep().clone(); }

inline std::size_t Native::byte_size() const {
  return unless_failing(0, [&] { return call("sizeof", ovl(borrowed(*this))); }).double_value();
}

inline octave_value Native::gathered() const { return call("gather", ovl(borrowed(*this))); }

// A compiled function that knows no class of ours comes to take the array for doubles.
inline NDArray Native::array_value(bool force) const {
  const octave_function *reader = interpreter->get_evaluator().current_function();
  if (reader && reader->is_dld_function()) {
    if (held->class_id != WM_DOUBLE || held->is_complex)
      error_with_id("warpmex:unsupported", "warpmex: %s is compiled for host arrays. Call it on gather(G).", reader->name().c_str());
    call(functions.at("fallback"), ovl(reader->name()), 0);
  }
  return gathered().array_value(force);
}

inline bool Native::is_true() const { return call("logical", ovl(borrowed(*this))).is_true(); }

inline octave::idx_vector Native::index_vector(bool whole) const {
  call(functions.at("subscripting"), ovl(borrowed(*this)), 0);
  return gathered().index_vector(whole);
}

inline octave_value Native::reshape(const dim_vector &extents) const { return call("reshape", ovl(borrowed(*this), NDArray(extents.as_array()))); }

// CELLFUN starts its result so, from the first value.
inline octave_value Native::resize(const dim_vector &extents, bool) const { return gathered().resize(extents, true); }

inline octave_value Native::handle_row() const {
  uint64NDArray row(dim_vector(1, 3));
  std::copy_n(held->handle, 3, row.fortran_vec());
  return row;
}

// A function in M takes a colon only as text.
inline Values with_subscripts(const Native &array, const Values &subscripts) {
  Values arguments = ovl(borrowed(array)).append(subscripts);
  for (int k = 1; k < arguments.length(); k++)
    if (arguments(k).is_magic_colon()) arguments(k) = ":";
  return arguments;
}

inline octave_value Native::do_index_op(const Values &subscripts, bool) {
  static const Function &function = functions.at("subsref");
  const Outcome outcome = attempt(Arguments(function, 1 + subscripts.length()).add(*this).add(subscripts), 1);
  return outcome.refusal ? finish_declined(outcome.refusal, "subsref", with_subscripts(*this, subscripts), 1)(0) : outcome.first();
}

// warpArray.rand(n) indexes the empty array. Loops call these, and M takes ten times as long over them.
inline bool is_common_creator(const std::string &name) {
  return name == "zeros" || name == "ones" || name == "rand" || name == "randn" || name == "randi" || name == "randperm";
}

inline Values Native::subsref(const std::string &type, const Index &index, int count) {
  // The methods in M read a(1).handle, and so serve both classes.
  if (type == "(." && index.back()(0).string_value() == "handle") {
    const octave_function *caller = interpreter->get_evaluator().current_function();
    if (caller && caller->dispatch_class() == CLASS) return ovl(handle_row());
  }
  if (type == ".(" && count <= 1 && held->handle[2] == 0 && !any_foreign(index.back())) {
    const std::string name = index.front()(0).string_value();
    if (is_common_creator(name)) {
      const Outcome outcome = attempt(Arguments(functions.at(name), index.back().length()).add(index.back()), 1);
      if (!outcome.refusal) return ovl(outcome.first());
    }
  }
  if (type[0] != '(' || count > 1 || any_foreign(index.front())) return as_object().subsref(type, index, count);
  octave_value part = do_index_op(index.front(), false);
  return type.size() == 1 ? Values(part) : part.next_subsref(count, type, index);
}

inline octave_value Native::subsasgn(const std::string &type, const Index &index, const octave_value &values) {
  static const Function &copying = functions.at("subsasgn"), &replacing = functions.at("replace");
  const Values &subscripts = index.front();
  if (type != "(" || subscripts.empty() || any_foreign(subscripts) || is_foreign(values.get_rep())) return as_object().subsasgn(type, index, values);
  // Only a literal [] deletes, and the library takes any 0x0 double on the host for that.
  octave_value operand = values;
  if (values.isnull()) operand = Matrix();
  else if (values.is_double_type() && values.is_zero_by_zero()) operand = call("warpArray", ovl(values));
  // Octave has just cloned this value if it was shared, and clones share what they hold.
  Arguments arguments(held.use_count() == 1 ? replacing : copying, 2 + subscripts.length());
  const Outcome outcome = attempt(arguments.add(*this).add(subscripts).add(operand.get_rep()), 1);
  if (!outcome.refusal) return outcome.first();
  return finish_declined(outcome.refusal, "subsasgn", with_subscripts(*this, subscripts).append(operand), 1)(0);
}

inline octave_value Native::as_object() const {
  // The empty array that M starts from is not the library's to share.
  if (held->handle[2] == 0) return call_m(CLASS, ovl("object", handle_row(), 0), 1)(0);
  uint64NDArray shared(dim_vector(1, 3));
  double room;
  wm_message failure;
  raise_unless_ok(library.share(&held->handle[2], reinterpret_cast<uint64_t *>(shared.fortran_vec()), &room, &failure), failure);
  return call_m(CLASS, ovl("object", shared, room), 1)(0);
}

inline octave_map Native::saved(bool will_ask_again) const {
  constexpr size_t MOST_BYTES = (size_t(1) << 31) - 8192;
  if (held->packed.is_undefined()) {
    std::string cause = "It has 2 GiB or more; save gather(G).";
    held->packed = 0;
    try {
      if (byte_size() <= MOST_BYTES) held->packed = call("pack", ovl(borrowed(*this)));
    } catch (const octave::execution_exception &failure) {
      // An error here would lose the other variables.
      interpreter->recover_from_exception();
      cause = failure.message();
    }
    if (!held->packed.isinteger()) warning_with_id("warpmex:stale", "save: a warpArray is saved without its values. %s", cause.c_str());
  }
  Cell fields(dim_vector(1, SAVED_FIELDS), 0.0);
  fields(0) = handle_row();
  fields(1) = will_ask_again ? held->packed : std::exchange(held->packed, octave_value());
  octave_map map(fields.dims());
  map.assign("handle", fields);
  return map;
}

} // namespace warp

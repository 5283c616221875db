// Calling the library, and making Octave's values of its results.
#pragma once

#include <sys/mman.h>

#include <cstring>
#include <optional>

#include "arguments.h"

#include <octave/ov-complex.h>
#include <octave/ov-cx-mat.h>
#include <octave/ov-flt-complex.h>
#include <octave/ov-flt-cx-mat.h>

namespace warp {

// The `words` of src/front/mex/requests.rs.
constexpr double COMPLEX_ON_HOST = 1, FOR_THE_HOST = -1;

inline void write_elements(const wm_output &output, void *target) {
  wm_message failure;
  if (output.data) std::memcpy(target, output.data, output.bytes);
  else if (output.bytes) raise_unless_ok(library.fill(&output, target, &failure), failure);
}

// The array adopts memory that nobody has cleared, and the library writes it once.
template <typename Host> Host host_array(const wm_output &output) {
  using Element = typename Host::element_type;
  constexpr uintptr_t PAGE = 4096, WORTH_HUGE_PAGES = 4 << 20;
  dim_vector extents = dim_vector::alloc(output.rank);
  for (size_t k = 0; k < output.rank; k++) extents.xelem(k) = output.extents[k];
#if defined(OCTAVE_HAVE_STD_PMR_POLYMORPHIC_ALLOCATOR)
  std::pmr::polymorphic_allocator<Element> allocator;
#else
  std::allocator<Element> allocator;
#endif
  Element *elements = allocator.allocate(extents.numel());
  const Array<Element> array(elements, extents, allocator);
  if (output.bytes >= WORTH_HUGE_PAGES) madvise(reinterpret_cast<void *>(uintptr_t(elements) & ~(PAGE - 1)), output.bytes, MADV_HUGEPAGE);
  write_elements(output, elements);
  return Host(array);
}

template <typename Host> octave_value host_value(const wm_output &output) {
  typename Host::element_type element;
  if (output.bytes != sizeof element) return host_array<Host>(output);
  write_elements(output, &element);
  return element;
}

// Octave's usual constructors drop an imaginary part that is all zero.
template <typename Host, typename Scalar, typename Matrix> octave_value complex_value(const wm_output &output, bool keep) {
  if (!keep) return host_value<Host>(output);
  const Host array = host_array<Host>(output);
  return array.numel() == 1 ? octave_value(new Scalar(array(0))) : octave_value(new Matrix(array));
}

inline octave_value result_of(const wm_output &output, double word) {
  if (word > COMPLEX_ON_HOST) return adopt(output.data);
  const bool keep = word == COMPLEX_ON_HOST;
  switch (output.class_id) {
  case WM_DOUBLE:
    return output.is_complex ? complex_value<ComplexNDArray, octave_complex, octave_complex_matrix>(output, keep) : host_value<NDArray>(output);
  case WM_SINGLE:
    return output.is_complex ? complex_value<FloatComplexNDArray, octave_float_complex, octave_float_complex_matrix>(output, keep)
                             : host_value<FloatNDArray>(output);
  case WM_INT8: return host_value<int8NDArray>(output);
  case WM_INT16: return host_value<int16NDArray>(output);
  case WM_INT32: return host_value<int32NDArray>(output);
  case WM_INT64: return host_value<int64NDArray>(output);
  case WM_UINT8: return host_value<uint8NDArray>(output);
  case WM_UINT16: return host_value<uint16NDArray>(output);
  case WM_UINT32: return host_value<uint32NDArray>(output);
  case WM_UINT64: return host_value<uint64NDArray>(output);
  case WM_LOGICAL: return host_value<boolNDArray>(output);
  case WM_CHAR: return static_cast<const char *>(output.data);
  default: error_with_id("warpmex:internal", "warpmex: a method gave a kind of result that only the package may.");
  }
}

inline void tell_place() {
  const Values place = call_m("place__", ovl(gateway()), 2);
  Arguments file(functions.at("profile"), 1);
  library.arrive(file.add(place(0).get_rep()).inputs, place(1).double_value(), false);
}

// What the library has left to the host or the interpreter is finished as the M class does it.
inline Values finish_declined(double word, const std::string &name, const Values &arguments, int count) {
  return call_m("declined__", ovl(gateway(), word, name).append(arguments), count);
}

// One array on the device, which is the usual outcome, or else any results, or else the word of a refusal.
struct Outcome {
  octave_value array;
  std::optional<Values> others;
  double refusal = 0;

  octave_value first() const { return others ? (*others)(0) : array; }
};

inline Outcome attempt_as_given(const Arguments &arguments, int count) {
  if (library.wants_place()) tell_place();
  const wm_request request = {false, arguments.count, arguments.inputs, [] { return octave_interrupt_state > 0; }};
  wm_answer answer;
  wm_message failure;
  const wm_status status = library.call(arguments.function.number, &request, count, &answer, &failure);
  if (status != WM_OK) pass_on_notices(), raise_unless_ok(status, failure);

  Outcome outcome;
  if (!answer.outputs) {
    outcome.array = new Native(std::make_shared<Held>(answer.array));
  } else {
    const wm_output *outputs = answer.outputs->children;
    const double *words = static_cast<const double *>(outputs[0].data);
    Values &results = outcome.others.emplace(count);
    for (int k = 0; k < count; k++) {
      if (words[k] < 0) outcome.refusal = words[k];
      else results(k) = result_of(outputs[k + 1], words[k]);
    }
    library.finish();
  }
  if (answer.has_notices) pass_on_notices();
  return outcome;
}

// Whether a file is of Octave's library or of a package; see is_host_code__.m.
inline bool is_host_code(const std::string &file) {
  static auto &answers = *new std::map<std::string, bool>;
  const auto known = answers.find(file);
  if (known != answers.end()) return known->second;
  return answers[file] = call_m("is_host_code__", ovl(gateway(), file), 1)(0).is_true();
}

inline bool is_called_by_host_code() {
  const octave_function *caller = interpreter->get_evaluator().current_function();
  return caller && caller->is_user_code() && caller->dispatch_class() != CLASS && is_host_code(caller->fcn_file_name());
}

// The host's own code counts on losing an imaginary part that is all zero.
inline void narrow_for_host_code(const Function &maker, octave_value &result) {
  static const Function &narrow = functions.at("narrow"), &complex = functions.at("complex");
  const Native *array = native(result);
  if (array && array->held->is_complex && &maker != &complex && is_called_by_host_code())
    result = attempt_as_given(Arguments(narrow, 1).add(*array), 1).array;
}

inline Outcome attempt(const Arguments &arguments, int count) {
  Outcome outcome = attempt_as_given(arguments, count);
  if (!outcome.others) narrow_for_host_code(arguments.function, outcome.array);
  else for (int k = 0; k < count; k++) narrow_for_host_code(arguments.function, (*outcome.others)(k));
  return outcome;
}

inline Values call(const Function &function, const Values &arguments, int count) {
  const Outcome outcome = attempt(Arguments(function, arguments.length()).add(arguments), count);
  if (outcome.refusal) return finish_declined(outcome.refusal, function.name, arguments, count);
  return outcome.others ? *outcome.others : Values(outcome.array);
}

inline octave_value call(const char *name, const Values &arguments) { return call(functions.at(name), arguments, 1)(0); }

// An object of a subclass, or of another class, is for the M methods to sort out.
inline bool is_foreign(const octave_base_value &value) { return !native(value) && value.isobject() && value.class_name() != CLASS; }

inline bool any_foreign(const Values &values) {
  for (int k = 0; k < values.length(); k++)
    if (is_foreign(values(k).get_rep())) return true;
  return false;
}

} // namespace warp

// Operators. One that is left out would silently gather its operands.
#pragma once

#include "methods.h"
#include "uploads.h"

#include <octave/ov-typeinfo.h>

namespace warp {

// It goes straight to the library, unless its method has something to sort out.
class Operator {
public:
  explicit Operator(const char *name)
      : m_function(functions.at(name)), m_method(method_named(name)), m_keeps_zeros(words("plus minus mtimes").count(name)) {}

  template <typename... Operands> octave_value operator()(const Operands &...operands) const {
    if (!m_method || m_method->is_overridden() || ((is_foreign(operands) || operands.iscell()) || ...))
      return call_m(m_function.name, ovl(borrowed(operands)...), 1)(0);
    if constexpr (sizeof...(operands) == 2)
      if (m_keeps_zeros && (is_structured(operands) || ...) && (is_sparse_on_device(operands) || ...)) return (*this)(compressed(operands).get_rep()...);
    Arguments arguments(m_function, sizeof...(operands));
    (arguments.add(operands), ...);
    const Outcome outcome = attempt(arguments, 1);
    if constexpr (sizeof...(operands) == 2)
      if (outcome.refusal && outcome.refusal != FOR_THE_HOST && (operands.issparse() || ...)) return (*this)(kept_on_device(operands).get_rep()...);
    if (outcome.refusal) return finish_declined(outcome.refusal, m_function.name, ovl(borrowed(operands)...), 1)(0);
    return outcome.first();
  }

private:
  static Method *method_named(const char *name) {
    const auto found = own_methods.find(name);
    return found == own_methods.end() ? nullptr : static_cast<Method *>(found->second.function_value());
  }

  const Function &m_function;
  Method *const m_method;
  const bool m_keeps_zeros;
};

template <octave_value::unary_op op> void install_unary(const char *name) {
  static const Operator apply(name);
  interpreter->get_type_info().install_unary_op(op, Native::id, [](const octave_base_value &a) { return apply(a); });
}

template <octave_value::binary_op op> void install_binary(const char *name) {
  static const Operator apply(name);
  const auto run = [](const octave_base_value &a, const octave_base_value &b) { return apply(a, b); };
  octave::type_info &types = interpreter->get_type_info();
  for (int other = 0; other <= Native::id; other++) {
    types.install_binary_op(op, Native::id, other, run);
    if (other != Native::id) types.install_binary_op(op, other, Native::id, run);
  }
}

template <int amount> void step(octave_base_value &target) {
  static_cast<Native &>(target).held = native(call("plus", ovl(borrowed(target), amount)))->held;
}

// In host(i) = G, Octave converts the host array too, a logical one to double, unless it knows of an
// assignment from the type that G converts to.
inline void spare_assigned_arrays() {
  for (int host = 0; host < Native::id; host++) interpreter->get_type_info().install_pref_assign_conv(host, Native::converted_id(), host);
}

inline void install_operators() {
  spare_assigned_arrays();
  using V = octave_value;
  install_unary<V::op_not>("not");
  install_unary<V::op_uplus>("uplus");
  install_unary<V::op_uminus>("uminus");
  install_unary<V::op_transpose>("transpose");
  install_unary<V::op_hermitian>("ctranspose");
  install_binary<V::op_add>("plus");
  install_binary<V::op_sub>("minus");
  install_binary<V::op_el_mul>("times");
  install_binary<V::op_el_div>("rdivide");
  install_binary<V::op_el_ldiv>("ldivide");
  install_binary<V::op_el_pow>("power");
  install_binary<V::op_lt>("lt");
  install_binary<V::op_le>("le");
  install_binary<V::op_eq>("eq");
  install_binary<V::op_gt>("gt");
  install_binary<V::op_ge>("ge");
  install_binary<V::op_ne>("ne");
  install_binary<V::op_el_and>("and");
  install_binary<V::op_el_or>("or");
  install_binary<V::op_mul>("mtimes");
  install_binary<V::op_div>("mrdivide");
  install_binary<V::op_ldiv>("mldivide");
  install_binary<V::op_pow>("mpower");
  interpreter->get_type_info().install_non_const_unary_op(V::op_incr, Native::id, step<1>);
  interpreter->get_type_info().install_non_const_unary_op(V::op_decr, Native::id, step<-1>);
}

} // namespace warp

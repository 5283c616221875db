// Methods that Octave finds in its cache, before it looks for an M file.
#pragma once

#include <functional>
#include <iterator>
#include <set>
#include <sstream>

#include "calls.h"

#include <octave/fcn-info.h>
#include <octave/input.h>
#include <octave/load-path.h>
#include <octave/ov-builtin.h>
#include <octave/parse.h>

namespace warp {

// The folder that holds @warpArray, with its last slash.
inline std::string &own_folder = *new std::string;

// It pushes no stack frame, and has no file for Octave to find out of date.
class Method : public octave_function {
public:
  // With no answer, the call goes where it would have gone without this method.
  using Work = std::function<std::optional<Values>(Method &, const Values &, int)>;

  Method(const std::string &name, const std::string &owner, Work work) : octave_function(name), m_word(name), m_owner(owner), m_work(std::move(work)) {
    lock();
  }
  octave_function *function_value(bool) override { return this; }
  // Without this, a handle such as @mean keeps to the function that it was made from.
  bool is_legacy_method(const std::string &owner) const override { return owner.empty() || owner == m_owner; }
  Values execute(octave::tree_evaluator &evaluator, int count, const Values &arguments) override { return call(evaluator, count, arguments); }

  Values call(octave::tree_evaluator &, int count, const Values &arguments) override {
    if (!is_overridden() && !any_foreign(arguments))
      if (std::optional<Values> results = m_work(*this, arguments, count)) return *std::move(results);
    return pass_on(arguments, count);
  }

  Values pass_on(const Values &arguments, int count) const {
    return m_file.is_defined() ? interpreter->feval(m_file, arguments, count) : call_plain(arguments, count);
  }

  // The function of this name that is no method.
  Values call_plain(const Values &arguments, int count) const {
    const octave_value plain = interpreter->get_symbol_table().find_function(m_word);
    if (plain.is_undefined()) error_with_id("Octave:undefined-function", "'%s' undefined", m_word.c_str());
    return interpreter->feval(plain, arguments, count);
  }

  std::string doc_string(const std::string &) const override {
    const_cast<Method *>(this)->is_overridden();
    return has_file() ? m_file.function_value()->doc_string() : "";
  }

  bool has_file() const { return m_file.is_defined(); }

  // A user's own @warpArray/name.m wins, even if it joins the path later.
  bool is_overridden() {
    if (m_checked > Vlast_prompt_time) return m_is_overridden;
    std::string folder;
    const std::string file = interpreter->get_load_path().find_method(m_owner, m_word, folder);
    const auto is_under = [&](const char *part) { return file.rfind(own_folder + part, 0) == 0; };
    m_is_overridden = !file.empty() && !is_under("@warpArray/") && !is_under("compat/");
    if (file != m_path || m_is_overridden) m_file = file.empty() ? octave_value() : octave::load_fcn_from_file(file, folder, m_owner);
    m_path = file;
    m_checked.stamp();
    return m_is_overridden;
  }

private:
  const std::string m_word, m_owner;
  const Work m_work;
  octave_value m_file;
  std::string m_path;
  octave::sys::time m_checked{time_t(0)};
  bool m_is_overridden = false;
};

using Answer = std::optional<Values>;

// Octave has no public way into its cache of methods. An explicit instantiation may name a private member.
auto &methods_of(octave::fcn_info &);
template <auto member> struct Opener {
  friend auto &methods_of(octave::fcn_info &entry) { return (entry.*member)->class_methods; }
};
template struct Opener<&octave::fcn_info::m_rep>;

inline auto &own_methods = *new std::map<std::string, octave_value>;

inline void install_method(const std::string &name, Method::Work work, const std::string &owner = CLASS) {
  octave::symbol_table &symbols = interpreter->get_symbol_table();
  if (!symbols.get_fcn_info(name)) symbols.install_cmdline_function(name, octave_value());
  const octave_value method(new Method(name, owner, std::move(work)));
  methods_of(*symbols.get_fcn_info(name))[owner] = method;
  if (owner == CLASS) own_methods[name] = method;
}

inline std::set<std::string> words(const char *text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// Cells, and counts that are wrong, are left to the M file.
inline Answer call_entry(const Function &function, const Values &arguments, int count) {
  const size_t given = arguments.length();
  if (given < function.least_inputs || given > function.most_inputs || size_t(std::max(count, 1)) > function.most_outputs) return {};
  for (size_t k = 0; k < given; k++)
    if (arguments(k).iscell()) return {};
  return call(function, arguments, std::max(count, 1));
}

// As unless_users_own.m, which is left every call that may be the user's.
inline Answer call_unless_users_own(const Function &function, const Values &arguments, int count) {
  static const Function &alone = functions.at("alone");
  const std::string name = function.name, file = interpreter->get_load_path().find_fcn(name);
  if (interpreter->get_symbol_table().find_cmdline_function(name).is_defined() || !interpreter->get_evaluator().lookup_autoload(name).empty()) return {};
  if (file.empty()) return call_entry(alone, ovl(name).append(arguments), count);
  return is_host_code(file) ? call_entry(function, arguments, count) : Answer();
}

// Brackets replace the message of an error in HORZCAT or VERTCAT. This raises it just after they stop listening.
class Failure : public octave_base_value {
public:
  explicit Failure(const octave::execution_exception &cause) : m_cause(cause) {}
  bool is_defined() const override { throw m_cause; }
  builtin_type_t builtin_type() const override { throw m_cause; }

private:
  octave::execution_exception m_cause;
};

// A statement reads each value at once. A built-in such as CELLFUN may keep one unread, also
// one that an anonymous function hands on.
inline bool is_read_at_once() {
  const auto has_statements = [](const octave_function *function) {
    return !function || (function->is_user_code() && !function->is_anonymous_function());
  };
  const octave::tree_evaluator &evaluator = interpreter->get_evaluator();
  const octave_function *current = evaluator.current_function();
  return has_statements(current) || (current->is_anonymous_function() && has_statements(evaluator.caller_function()));
}

inline Answer join(const Method &method, const Function &function, const Values &arguments, int count) {
  try {
    const Answer answer = call_entry(function, arguments, count);
    return answer ? *answer : method.pass_on(arguments, count);
  } catch (const octave::execution_exception &cause) {
    if (!is_read_at_once()) throw;
    return ovl(octave_value(new Failure(cause)));
  }
}

template <typename Change> Values with_each_native(Values arguments, Change change) {
  for (int k = 0; k < arguments.length(); k++)
    if (const Native *array = native(arguments(k))) arguments(k) = std::invoke(change, *array);
  return arguments;
}

inline Answer gather(Method &, const Values &arguments, int count) {
  Values arrays, results = arguments;
  for (int k = 0; k < arguments.length(); k++)
    if (arguments(k).isobject()) arrays.append(arguments(k));
  if (count > arguments.length() || arrays.empty()) return {};
  static const Function &function = functions.at("gather");
  const Values gathered = call(function, arrays, arrays.length());
  for (int k = 0, next = 0; k < arguments.length(); k++)
    if (arguments(k).isobject()) results(k) = gathered(next++);
  return results;
}

// A stencil has many of these, and the value knows its extents.
inline Answer end(Method &, const Values &arguments, int) {
  const Native *array = arguments.length() == 3 ? native(arguments(0)) : nullptr;
  if (!array || !arguments(1).is_real_scalar() || !arguments(2).is_real_scalar()) return {};
  const double place = arguments(1).double_value(), count = arguments(2).double_value();
  const dim_vector &extents = array->held->extents;
  if (!(place >= 1 && place <= count)) return {};
  double last = 1;
  for (int k = 0; k < extents.ndims(); k++)
    if (k + 1 == place || (place == count && k + 1 > place)) last *= extents(k);
  return Values(octave_value(last));
}

inline void install_table() {
  for (const auto &[name, entry] : functions) {
    if (entry.role == WM_NO_METHOD || entry.role == WM_METHOD_IN_M) continue;
    const bool joins = name == "horzcat" || name == "vertcat";
    install_method(name, [joins, &function = entry](Method &method, const Values &arguments, int count) {
      if (function.role == WM_PACKAGE_METHOD) return call_unless_users_own(function, arguments, count);
      return joins ? join(method, function, arguments, count) : call_entry(function, arguments, count);
    });
  }
  install_method("gather", gather);
  install_method("end", end);
  install_method("saveobj", [](Method &, const Values &arguments, int) -> Answer {
    if (arguments.length() != 1) return {};
    if (const Native *array = native(arguments(0))) return ovl(array->saved(false));
    // An object that Native has just made for a file needs nothing more.
    return arguments(0).nfields() == 1 ? Answer(ovl(arguments(0).map_value())) : Answer();
  });
  // A subclass needs a parent of the M class.
  install_method("class", [](Method &method, const Values &arguments, int count) -> Answer {
    // The host's own code picks its formula by the class of the elements.
    if (arguments.length() == 1 && is_called_by_host_code()) return Values(call("underlyingType", arguments));
    // There is a file exactly when warpmex.compat is 'full'.
    if (arguments.length() == 1) return method.has_file() ? Answer() : Values(octave_value(CLASS));
    return method.call_plain(with_each_native(arguments, &Native::as_object), count);
  });
}

inline void install_for_host_classes() {
  for (const auto &owner : words("double single logical char int8 int16 int32 int64 uint8 uint16 uint32 uint64")) {
    // In [G; 1, 2] Octave wants a HORZCAT method of the second row's class.
    install_method("horzcat", [](Method &, const Values &, int) { return Answer(); }, owner);
    for (const auto &[name, entry] : functions) {
      if (entry.role != WM_CREATOR) continue;
      const auto create = [&function = entry](Method &method, const Values &arguments, int count) -> Answer {
        const int last = arguments.length() - 1;
        const std::string place = last >= 0 && arguments(last).is_string() && arguments(last).rows() == 1 ? arguments(last).string_value() : "";
        // There is a file exactly when warpmex.compat is on.
        if (place == CLASS || (place == "gpuArray" && method.has_file())) return call(function, arguments.slice(0, last), std::max(count, 1));
        return method.call_plain(arguments, count);
      };
      install_method(name, create, owner);
    }
  }
}

// Any other built-in would look at the object, and might answer wrongly.
inline void install_fallbacks() {
  // These hold a value, pass it on, or ask what kind it is.
  const auto spared = words("addproperty assignin builtin cell2struct cellfun feval iscell iscellstr ischar is_dq_string isfield "
                            "is_function_handle ishghandle isjava iskeyword isnull isobject is_sq_string isstring isstruct isvarname "
                            "__fieldnames__ __methods__ __parent_classes__ metaclass numfields onCleanup properties set strcmp strcmpi strncmp strncmpi struct struct2cell typeinfo");
  // These show a value, which belongs on the host as a matter of course.
  const auto showing = words("error fputs puts warning");
  for (const std::string &name : interpreter->get_symbol_table().built_in_function_names()) {
    if (spared.count(name) || own_methods.count(name) || functions.count(name)) continue;
    if (showing.count(name)) {
      install_method(name, [](Method &method, const Values &arguments, int count) -> Answer {
        return method.call_plain(with_each_native(arguments, &Native::gathered), count);
      });
      continue;
    }
    install_method(name, [name](Method &method, const Values &arguments, int count) -> Answer {
      if (method.has_file()) return {};
      call(functions.at("fallback"), ovl(name), 0);
      return finish_declined(FOR_THE_HOST, name, arguments, count);
    });
  }
}

// Octave searches the whole path for END before its built-ins, each time that a subscript has it.
inline void shorten_search_for_end() {
  octave::symbol_table &symbols = interpreter->get_symbol_table();
  symbols.install_cmdline_function("end", symbols.find_built_in_function("end"));
}

// WARPMEX.WAIT is what users time with, and its M file costs as much as a small kernel. The file still gives the help.
inline void shorten_wait() {
  const octave_builtin::fcn wait = [](const Values &arguments, int count) {
    static const Function &evaluate = functions.at("evaluate__");
    if (count > arguments.length()) error_with_id("warpmex:argument", "wait: it gives no more outputs than it has arguments.");
    attempt_as_given(Arguments(evaluate, arguments.length()).add(arguments), 1);
    return arguments.slice(0, count);
  };
  const std::string name = "warpmex.wait", file = own_folder + "+warpmex/wait.m";
  const octave_value written = octave::load_fcn_from_file(file, own_folder + "+warpmex", "", "warpmex");
  octave_builtin *function = new octave_builtin(wait, name, file, written.function_value()->doc_string());
  function->lock();
  interpreter->get_symbol_table().install_cmdline_function(name, function);
}

// CELL2MAT reaches the built-in CAT without dispatch, and that drops the dimension when it calls a method.
inline void wrap_cat() {
  octave::symbol_table &symbols = interpreter->get_symbol_table();
  static const octave_value &original = *new octave_value(symbols.find_built_in_function("cat"));
  const octave_builtin::fcn cat = [](const Values &arguments, int count) {
    for (int k = 1; k < arguments.length(); k++)
      if (native(arguments(k))) return interpreter->feval(own_methods.at("cat"), arguments, count);
    return original.function_value()->execute(interpreter->get_evaluator(), count, arguments);
  };
  octave_function *described = original.function_value();
  symbols.install_built_in_function("cat", new octave_builtin(cat, "cat", described->src_file_name(), described->doc_string()));
}

} // namespace warp

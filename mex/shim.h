/* What passes between the C shim and Rust. Only the shim calls the host, because host calls can
 * throw or jump, and neither may cross a Rust frame. src/abi/shim.rs is generated from this.
 * Built plugins depend on these structs, so none of them may change. */
#ifndef WARPMEX_SHIM_H
#define WARPMEX_SHIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The hosts' class numbers. */
enum wm_class {
  WM_OTHER = 0,
  WM_CELL = 1,
  WM_STRUCT = 2,
  WM_LOGICAL = 3,
  WM_CHAR = 4,
  WM_DOUBLE = 6,
  WM_SINGLE = 7,
  WM_INT8 = 8,
  WM_UINT8 = 9,
  WM_INT16 = 10,
  WM_UINT16 = 11,
  WM_INT32 = 12,
  WM_UINT32 = 13,
  WM_INT64 = 14,
  WM_UINT64 = 15,
  /* Ours: a warpArray, to or from a plugin. */
  WM_DEVICE = 100,
  /* Ours: from the native value, three doubles for a range's first value, step and count. */
  WM_RANGE = 101
};

/* An argument. It lives until the call ends. */
typedef struct wm_input {
  enum wm_class class_id;
  bool is_complex;
  size_t rank;
  const size_t *extents;
  /* The elements. For WM_OTHER, a C string that says what the value is. For WM_DEVICE, a handle. */
  const void *data;
  /* The fields of a 1x1 struct with their names, or the elements of a cell or of another struct.
   * Outside a plugin, a function handle that is only a name has that as its one child. */
  size_t child_count;
  const struct wm_input *children;
  const char *const *names;
} wm_input;

/* A result, owned by Rust until wm_finish. */
typedef struct wm_output {
  enum wm_class class_id;
  bool is_complex;
  size_t rank;
  const size_t *extents;
  size_t bytes;
  /* The elements, a C string for WM_CHAR, or a warpmex_array for WM_DEVICE. If null, wm_fill writes them. */
  const void *data;
  const void *source;
  /* The elements of a cell, or the fields of a 1x1 struct with their names. */
  size_t child_count;
  const struct wm_output *children;
  const char *const *names;
} wm_output;

typedef struct wm_message {
  char identifier[64];
  char text[2048];
} wm_message;

typedef struct wm_request {
  bool is_matlab;
  size_t input_count;
  const wm_input *inputs;
  /* Whether the user has pressed Ctrl-C. It does not throw, and any thread may call it. */
  bool (*interrupted)(void);
} wm_request;

enum wm_status { WM_OK = 0, WM_FAILED = 1, WM_INTERRUPTED = 2 };

/* A plugin's twins of wm_dispatch and wm_finish. */
typedef struct wm_plugin {
  const void *function;
  enum wm_status (*answer)(const void *function, const wm_request *request, size_t output_count, const wm_output **outputs,
                           wm_message *error);
  void (*finish)(void);
} wm_plugin;

/* Runs a command. On success `outputs` is a cell of its results. */
enum wm_status wm_dispatch(const wm_request *request, const wm_output **outputs, wm_message *error);

/* Writes the elements of an output that has no data. */
enum wm_status wm_fill(const wm_output *output, void *target, wm_message *error);

/* Makes the three words of a warpArray's handle for a plugin's array, and says what room its object keeps. */
enum wm_status wm_share(const uint64_t *array, uint64_t *handle, double *words, wm_message *error);

/* A warning or, with no identifier, text to print. */
bool wm_next_notice(wm_message *notice);

/* Whether the host is an Octave that copies what a MEX file returns. */
bool wm_host_copies_outputs(void);

/* Says that the host is about to allocate so many bytes. */
void wm_expect_allocation(size_t bytes);

/* A symbol of any loaded library, or null. */
void *wm_find_symbol(const char *name);

/* Says that the host has its outputs. Without this, the next call frees the arrays they name. */
void wm_finish(void);

/* Whether the profile is on, and so wants wm_arrive before a call. */
bool wm_wants_place(void);

/* Says at which line of which file the user is. If `file` is not text, the call is charged to none. */
void wm_arrive(const wm_input *file, double line, bool is_matlab);

/* The rest is for Octave's native value. It ships with the library, so all of this may change, with this number. */
enum wm_revision { WM_NATIVE_REVISION = 2 };

/* The host may lack a WM_PACKAGE_METHOD, and the user may have a function of that name. */
enum wm_role { WM_NO_METHOD, WM_METHOD_IN_M, WM_METHOD, WM_CREATOR, WM_PACKAGE_METHOD };

/* An entry of the table of functions. */
typedef struct wm_function {
  const char *name;
  enum wm_role role;
  size_t least_inputs, most_inputs, most_outputs;
  /* Whether an argument may be a WM_RANGE. */
  bool takes_ranges;
} wm_function;

/* An array on the device. */
typedef struct wm_array {
  uint64_t handle[3];
  enum wm_class class_id;
  bool is_complex;
  size_t rank;
  size_t extents[64];
} wm_array;

typedef struct wm_answer {
  /* Null if the one result is `array`. Else a cell of the words of src/front/mex/requests.rs, then the results. */
  const wm_output *outputs;
  bool has_notices;
  wm_array array;
} wm_answer;

/* Describes the function with this number, unless that is past the last. */
bool wm_native_function(size_t number, wm_function *function);

/* Says that arrays are native from now on, unless the revision is another. */
bool wm_native_start(uint32_t revision);

enum wm_status wm_native_call(size_t number, const wm_request *request, size_t output_count, wm_answer *answer, wm_message *error);

enum wm_status wm_native_describe(const uint64_t *handle, wm_array *array, wm_message *error);

/* It needs no interpreter, so it is safe at exit and while a reply is in flight. */
void wm_native_free(const uint64_t *handle);

#endif

/* warpmex from C and C++. docs/c.md is the guide. `make generated` writes this file.
 *
 * - A function that returns a warpmex_status leaves its outputs alone unless that is WARPMEX_OK.
 * - A pointer is valid for what its function's comment says, or null, which is an error unless
 *   the comment allows it. Text is UTF-8.
 * - A handle that is 0, freed, or from before a change of device is an error, never a crash.
 * - Each array or kernel that a function gives out is freed by its caller.
 * - Any thread may call any function. Calls take turns, and have finished when they return.
 */

#ifndef WARPMEX_H
#define WARPMEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These are defined in dlpack.h. */
struct DLManagedTensor;
struct DLManagedTensorVersioned;

/**
 * The first usable GPU, or else the CPU.
 */
#define WARPMEX_DEVICE_AUTO -2

#define WARPMEX_DEVICE_CPU -1

#define WARPMEX_DIALECT_MATLAB 0

#define WARPMEX_DIALECT_OCTAVE 1

/**
 * In place of a dimension: every element.
 */
#define WARPMEX_ALL -1

#define WARPMEX_MAX_RANK 64

/**
 * `WARPMEX_OK`, or an error that `warpmex_last_error` describes.
 */
typedef int32_t warpmex_status;

typedef struct warpmex_device_info {
  /**
   * The GPU's index from 0, or `WARPMEX_DEVICE_CPU`.
   */
  int32_t index;
  size_t total_bytes;
  size_t available_bytes;
  char name[256];
  /**
   * Why it is this device.
   */
  char reason[1024];
} warpmex_device_info;

/**
 * The type of an element. Complex ones are interleaved, and a logical is a byte that is 0 or 1.
 */
typedef int32_t warpmex_type;

/**
 * An array on the device, in column-major order. 0 is never an array.
 */
typedef uint64_t warpmex_array;

typedef struct warpmex_array_info {
  warpmex_type element;
  /**
   * At least 2; trailing extents of 1 do not count.
   */
  size_t rank;
  size_t count;
  size_t bytes;
  /**
   * Those past the rank are 1.
   */
  size_t extents[WARPMEX_MAX_RANK];
} warpmex_array_info;

/**
 * An argument of `warpmex_call`: `array`; or if that is 0, `text`; or if that is null, `number`.
 */
typedef struct warpmex_value {
  warpmex_array array;
  const char *text;
  double number;
} warpmex_value;

/**
 * A compiled CUDA kernel. 0 is never a kernel.
 */
typedef uint64_t warpmex_kernel;

/**
 * How to launch a kernel. A 0 in the second or third place of `extent` or `block` counts as 1.
 */
typedef struct warpmex_launch {
  /**
   * The threads to cover or, if `block` is given, the blocks.
   */
  size_t extent[3];
  /**
   * All 0 to have it planned.
   */
  size_t block[3];
  /**
   * Dynamic shared memory for each block, and more for each of its threads.
   */
  size_t shared_bytes;
  size_t shared_bytes_per_thread;
} warpmex_launch;

/**
 * What a kernel needs, and how it would be launched. With no GPU, only the registers and the
 * spills are known, and the rest are 0.
 */
typedef struct warpmex_kernel_info {
  size_t registers;
  size_t spill_bytes;
  size_t local_bytes;
  size_t shared_bytes;
  /**
   * The largest block that its registers allow.
   */
  size_t max_threads_per_block;
  size_t threads_per_block;
  size_t blocks;
  double occupancy;
} warpmex_kernel_info;

/**
 * An argument of a kernel: `array`, or if that is 0, the one `element` at `value`.
 */
typedef struct warpmex_argument {
  warpmex_array array;
  warpmex_type element;
  const void *value;
} warpmex_argument;

#define WARPMEX_OK 0

#define WARPMEX_ERROR_ARGUMENT 1

#define WARPMEX_ERROR_SIZE 2

#define WARPMEX_ERROR_TYPE 3

#define WARPMEX_ERROR_INDEX 4

#define WARPMEX_ERROR_DOMAIN 5

#define WARPMEX_ERROR_UNSUPPORTED 6

#define WARPMEX_ERROR_COMPILE 7

#define WARPMEX_ERROR_LIMIT 8

#define WARPMEX_ERROR_OUT_OF_MEMORY 9

#define WARPMEX_ERROR_OUT_OF_RESOURCES 10

#define WARPMEX_ERROR_TIMEOUT 11

#define WARPMEX_ERROR_DEVICE 12

#define WARPMEX_ERROR_NEEDS_GPU 13

#define WARPMEX_ERROR_STALE 14

#define WARPMEX_ERROR_INTERNAL 15

/**
 * Ctrl-C, which only happens inside Octave or MATLAB.
 */
#define WARPMEX_ERROR_INTERRUPTED 16

#define WARPMEX_DOUBLE 1

#define WARPMEX_SINGLE 2

#define WARPMEX_INT8 3

#define WARPMEX_UINT8 4

#define WARPMEX_INT16 5

#define WARPMEX_UINT16 6

#define WARPMEX_INT32 7

#define WARPMEX_UINT32 8

#define WARPMEX_INT64 9

#define WARPMEX_UINT64 10

#define WARPMEX_LOGICAL 11

#define WARPMEX_COMPLEX_DOUBLE 12

#define WARPMEX_COMPLEX_SINGLE 13

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0".
 */
const char *warpmex_version(void);

/**
 * The message of this thread's last failure, or "". It lasts until the thread's next failure.
 */
const char *warpmex_last_error(void);

/**
 * Copies as much as fits of the process's last long text, such as a compiler's log, and a NUL.
 * Returns the bytes that all of it needs.
 */
size_t warpmex_last_log(char *text, size_t bytes);

/**
 * A status's identifier, such as "warpmex:size". It is "ok" for success, and else "unknown".
 */
const char *warpmex_status_name(warpmex_status status);

/**
 * Selects a GPU by its index from 0, `WARPMEX_DEVICE_CPU` or `WARPMEX_DEVICE_AUTO`. A change of
 * device frees every array and kernel. Without this, the variable WARPMEX_BACKEND decides.
 */
warpmex_status warpmex_device_select(int32_t device);

/**
 * Describes the device in use.
 */
warpmex_status warpmex_device_describe(struct warpmex_device_info *info);

/**
 * Chooses whose answers to give where Octave and MATLAB disagree. The default is MATLAB's.
 */
warpmex_status warpmex_set_dialect(int32_t dialect);

/**
 * Copies column-major host memory to the device. Rank 0 is one number, and rank 1 a column.
 */
warpmex_status warpmex_array_from_host(warpmex_type element,
                                       size_t rank,
                                       const size_t *extents,
                                       const void *data,
                                       warpmex_array *result);

/**
 * An array of zeros, which takes no memory until it is needed.
 */
warpmex_status warpmex_array_zeros(warpmex_type element,
                                   size_t rank,
                                   const size_t *extents,
                                   warpmex_array *result);

/**
 * Evaluates an array and copies it to host memory. `bytes` must be exactly its size.
 */
warpmex_status warpmex_array_to_host(warpmex_array array, void *data, size_t bytes);

/**
 * An array's type and size. This runs no kernel.
 */
warpmex_status warpmex_array_describe(warpmex_array array, struct warpmex_array_info *info);

/**
 * The same elements in another shape, with no copy.
 */
warpmex_status warpmex_array_reshape(warpmex_array array,
                                     size_t rank,
                                     const size_t *extents,
                                     warpmex_array *result);

/**
 * Another handle to the same value, with no copy. Each handle is freed by itself.
 */
warpmex_status warpmex_array_share(warpmex_array array, warpmex_array *result);

/**
 * Runs what is pending in an array now, so that its errors come now too.
 */
warpmex_status warpmex_array_evaluate(warpmex_array array);

/**
 * Frees a handle. Arrays that were computed from it stay valid.
 */
warpmex_status warpmex_array_free(warpmex_array array);

/**
 * Calls any function of docs/functions.md by its M name, such as "mtimes", "fft" or "steermat".
 * Arguments mean what they do in M, so dimensions and indices count from 1.
 *
 * - `n_out` is M's `nargout`. Each result is an array, even a single number.
 * - A 0 x 0 array of doubles is `[]`, and a function is given as text, as for `warpmex_map`.
 * - "subsref" takes the array and then its subscripts, of which the text ":" is one.
 *   "subsasgn" takes the values after those, and gives a new array.
 * - A form that M would leave to the host is `WARPMEX_ERROR_UNSUPPORTED`.
 */
warpmex_status warpmex_call(const char *name,
                            size_t n_out,
                            warpmex_array *out,
                            size_t n_in,
                            const struct warpmex_value *in);

/**
 * An elementwise function by its M name, such as "plus", "sin" or "single", of one or two arrays
 * that expand to one size. It is lazy: it fuses into the kernel that needs its values.
 */
warpmex_status warpmex_apply(const char *name,
                             size_t count,
                             const warpmex_array *inputs,
                             warpmex_array *result);

/**
 * Each element to a power. It is lazy too.
 */
warpmex_status warpmex_power(warpmex_array array, double exponent, warpmex_array *result);

/**
 * "sum", "prod", "sumsq", "mean", "min", "max", "any", "all" or "nnz", along a dimension from 0
 * or `WARPMEX_ALL`. For "min" and "max", `index` may ask for the positions: doubles, from 1 as in M.
 */
warpmex_status warpmex_reduce(const char *name,
                              warpmex_array array,
                              int32_t dimension,
                              warpmex_array *result,
                              warpmex_array *index);

/**
 * Applies an M function to each element, as `arrayfun` does. `function` is text: "@(x, y) x * y",
 * a built-in's name, or a whole "function ... end" with any subfunctions after it.
 */
warpmex_status warpmex_map(const char *function,
                           size_t count,
                           const warpmex_array *inputs,
                           size_t result_count,
                           warpmex_array *results);

/**
 * Reduces with an associative M function such as "@(a, b) max(a, b)", keeping operands in order.
 * `map`, if not null, is applied to each element first; `init`, if not 0, comes first on the left.
 */
warpmex_status warpmex_fold(const char *combine,
                            const char *map,
                            warpmex_array array,
                            int32_t dimension,
                            warpmex_array init,
                            warpmex_array *result);

/**
 * The inclusive running form of `warpmex_fold`.
 */
warpmex_status warpmex_scan(const char *combine,
                            const char *map,
                            warpmex_array array,
                            int32_t dimension,
                            warpmex_array init,
                            warpmex_array *result);

/**
 * Steering matrices, (order + 1) x (order + 1), one for each angle.
 */
warpmex_status warpmex_steermat(warpmex_array angles, size_t order, warpmex_array *result);

/**
 * Steers Riesz coefficients, channels last, by an angle or one for each pixel.
 */
warpmex_status warpmex_steer(warpmex_array channels, warpmex_array angles, warpmex_array *result);

/**
 * The angle at which each pixel responds most to a template of `count` weights, and, unless
 * `response` is null, that response. As in M, one number alone names a channel, counting from 1.
 */
warpmex_status warpmex_steermax(warpmex_array channels,
                                size_t count,
                                const double *weights,
                                warpmex_array *angles,
                                warpmex_array *response);

/**
 * 3-D steering matrices of an order, one for each 3x3 rotation.
 */
warpmex_status warpmex_steermat3(warpmex_array rotations, size_t order, warpmex_array *result);

/**
 * Steers 3-D Riesz coefficients by rotations, or by their inverses.
 */
warpmex_status warpmex_steer3(warpmex_array channels,
                              warpmex_array rotations,
                              bool inverse,
                              warpmex_array *result);

/**
 * Wigner's D matrices or, if `alpha` and `gamma` are both 0, his small d.
 */
warpmex_status warpmex_wignerd(double j,
                               warpmex_array alpha,
                               warpmex_array beta,
                               warpmex_array gamma,
                               warpmex_array *result);

/**
 * The Riesz transform of an image, channels last.
 */
warpmex_status warpmex_riesz(warpmex_array image, size_t order, warpmex_array *result);

/**
 * The inverse of `warpmex_riesz`.
 */
warpmex_status warpmex_iriesz(warpmex_array channels, warpmex_array *result);

/**
 * Rotates P x 3 points by one 3x3 matrix, or by one for each.
 */
warpmex_status warpmex_rotatepoints(warpmex_array rotations, warpmex_array points, warpmex_array *result);

/**
 * 3x3 matrices from rows in a `form`: "quat", "axang", or an Euler sequence; null is "ZYX".
 */
warpmex_status warpmex_to_rotm(const char *form, warpmex_array rows, warpmex_array *result);

/**
 * The inverse of `warpmex_to_rotm`.
 */
warpmex_status warpmex_from_rotm(const char *form, warpmex_array rotations, warpmex_array *result);

/**
 * Compiles CUDA C++, given as text or as the path of a file. `name` may be a template instance,
 * or null if there is one kernel. The options are NVRTC's, such as "-DTILE=16" and "-Ifolder".
 */
warpmex_status warpmex_kernel_compile(const char *source,
                                      const char *name,
                                      size_t option_count,
                                      const char *const *options,
                                      warpmex_kernel *result);

/**
 * What a kernel needs, and how `launch` would run; null stands for 2^20 threads.
 */
warpmex_status warpmex_kernel_describe(warpmex_kernel kernel,
                                       const struct warpmex_launch *launch,
                                       struct warpmex_kernel_info *info);

/**
 * Checks the arguments, runs a kernel and waits for it. On success, each handle that was passed
 * for a pointer that is not const names what the kernel wrote; no other handle's value changes.
 */
warpmex_status warpmex_kernel_launch(warpmex_kernel kernel,
                                     const struct warpmex_launch *launch,
                                     size_t count,
                                     const struct warpmex_argument *arguments);

/**
 * Sets a `__constant__` variable of the kernel's source, converting to the variable's type.
 */
warpmex_status warpmex_kernel_set_constant(warpmex_kernel kernel, const char *name, warpmex_array values);

/**
 * Frees a kernel.
 */
warpmex_status warpmex_kernel_free(warpmex_kernel kernel);

/**
 * Takes over a DLPack tensor on the device in use, with any strides and no copy. Element (i, j)
 * stays element (i, j). warpmex only reads it, perhaps late, so do not change it while an array
 * that came from it is pending. On failure the tensor is still the caller's.
 */
warpmex_status warpmex_array_from_dlpack(struct DLManagedTensorVersioned *tensor, warpmex_array *result);

/**
 * Evaluates an array and lends its memory, read-only and with no copy, until the tensor's deleter
 * is called. Extents past `rank` must be 1, so that a column can leave as a vector.
 */
warpmex_status warpmex_array_to_dlpack(warpmex_array array,
                                       size_t rank,
                                       struct DLManagedTensorVersioned **result);

/**
 * As `warpmex_array_from_dlpack`, for the struct from before DLPack 1.0.
 */
warpmex_status warpmex_array_from_legacy_dlpack(struct DLManagedTensor *tensor, warpmex_array *result);

/**
 * As `warpmex_array_to_dlpack`, for the struct from before DLPack 1.0.
 */
warpmex_status warpmex_array_to_legacy_dlpack(warpmex_array array,
                                              size_t rank,
                                              struct DLManagedTensor **result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WARPMEX_H */

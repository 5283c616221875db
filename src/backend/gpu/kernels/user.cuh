// What comes before a user's source. NVRTC has no headers, so the usual names are here.

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef int64_t intptr_t;
typedef uint64_t uintptr_t;
// MATLAB's names for them.
typedef int8_t int8_T;
typedef uint8_t uint8_T;
typedef int16_t int16_T;
typedef uint16_t uint16_T;
typedef int32_t int32_T;
typedef uint32_t uint32_T;
typedef int64_t int64_T;
typedef uint64_t uint64_T;
typedef double real_T;
typedef float real32_T;

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI 0.31830988618379067154
#define M_2_PI (2 * M_1_PI)
#define M_2_SQRTPI 1.12837916709551257390
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_E 2.71828182845904523536
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)
#define HUGE_VALF INFINITY
#define HUGE_VAL double(INFINITY)
#define FLT_MAX 3.40282347e+38f
#define FLT_MIN 1.17549435e-38f
#define FLT_EPSILON 1.19209290e-7f
#define DBL_MAX 1.7976931348623157e+308
#define DBL_MIN 2.2250738585072014e-308
#define DBL_EPSILON 2.2204460492503131e-16
#define CHAR_BIT 8
#define INT8_MAX 127
#define INT8_MIN (-INT8_MAX - 1)
#define UINT8_MAX 255
#define SCHAR_MAX INT8_MAX
#define SCHAR_MIN INT8_MIN
#define UCHAR_MAX UINT8_MAX
#define INT16_MAX 32767
#define INT16_MIN (-INT16_MAX - 1)
#define UINT16_MAX 65535
#define SHRT_MAX INT16_MAX
#define SHRT_MIN INT16_MIN
#define USHRT_MAX UINT16_MAX
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295u
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define UINT_MAX UINT32_MAX
#define INT64_MAX 9223372036854775807ll
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ull
#define LLONG_MAX INT64_MAX
#define LLONG_MIN INT64_MIN
#define ULLONG_MAX UINT64_MAX
#define SIZE_MAX UINT64_MAX

namespace std {
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t;
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;
using ::abs, ::fabs, ::fmin, ::fmax, ::fmod, ::fma, ::floor, ::ceil, ::round, ::trunc, ::rint, ::copysign;
using ::sqrt, ::cbrt, ::hypot, ::pow, ::exp, ::exp2, ::expm1, ::log, ::log2, ::log10, ::log1p;
using ::sin, ::cos, ::tan, ::asin, ::acos, ::atan, ::atan2, ::sinh, ::cosh, ::tanh, ::asinh, ::acosh, ::atanh;
using ::erf, ::erfc, ::tgamma, ::lgamma, ::isnan, ::isinf, ::isfinite, ::printf;
}  // namespace std

namespace warpmex {

// A parameter that checks its indices, which count from 0. `user/launch.rs` fills it.
template <class T> class Array {
  T* data_;
  int64_t count_, extents_[3];
  uint64_t parameter_;
  uint64_t* least_fault_;
  volatile unsigned* failed_;
  T* stand_in_;

  __device__ bool holds(int64_t index, int64_t extent, uint64_t subscript) const {
    if (uint64_t(index) < uint64_t(extent)) return true;
    const int64_t reach = 1ll << 51;
    const int64_t shown = index < -reach ? -reach : index < reach ? index : reach - 1;
    atomicMin(least_fault_, parameter_ << 55 | subscript << 52 | uint64_t(shown + reach));
    *failed_ = 1;
    return false;
  }

 public:
  __device__ int64_t size() const { return count_; }
  // The third extent takes in all later ones.
  __device__ int64_t size(int dimension) const { return dimension == 0 ? extents_[0] : dimension == 1 ? extents_[1] : dimension == 2 ? extents_[2] : 1; }
  __device__ T* data() const { return data_; }
  __device__ T& operator[](int64_t index) const { return holds(index, count_, 0) ? data_[index] : *stand_in_; }
  __device__ T& operator()(int64_t row, int64_t column, int64_t page = 0) const {
    const bool inside = holds(row, extents_[0], 1) && holds(column, extents_[1], 2) && holds(page, extents_[2], 3);
    return inside ? data_[row + extents_[0] * (column + extents_[1] * page)] : *stand_in_;
  }
};

// `for (auto i : warpmex::grid_stride(n))` visits 0 to n - 1 once, whatever the 1-D launch.
struct grid_stride {
  int64_t at, count;

  __device__ explicit grid_stride(int64_t count) : at(int64_t(blockIdx.x) * blockDim.x + threadIdx.x), count(count) {}
  __device__ grid_stride begin() const { return *this; }
  __device__ grid_stride end() const { return *this; }
  __device__ int64_t operator*() const { return at; }
  __device__ void operator++() { at += int64_t(gridDim.x) * blockDim.x; }
  __device__ bool operator!=(const grid_stride&) const { return at < count; }
};

// Each type becomes a number, which the host reads from a mangled name. `user/signature.rs` has the layout.
namespace detail {

enum : uint64_t { DOUBLE, SINGLE, SIGNED, UNSIGNED, LOGICAL, OPAQUE, POINTER, WRITTEN = 8, BY_POINTER = 16, CHECKED = 32 };
template <uint64_t KIND, uint64_t BYTES, uint64_t LANES = 1> struct Code { static constexpr uint64_t value = KIND | LANES << 8 | BYTES << 16; };

template <class T, bool = __is_enum(T)> struct Element : Code<OPAQUE, sizeof(T)> {};
template <class T> struct Element<T, true> : Element<__underlying_type(T)> {};
template <class T> struct Element<volatile T, false> : Element<T> {};
template <class T> struct Element<T*, false> : Code<POINTER, 8> {};
template <class T, size_t N> struct Element<T[N], false> : Element<T> {};
template <> struct Element<void, false> : Code<OPAQUE, 1> {};
#define WARPMEX_ONE(T, KIND) template <> struct Element<T, false> : Code<KIND, sizeof(T)> {};
#define WARPMEX_LANES(T, N, KIND) template <> struct Element<T##N, false> : Code<KIND, sizeof(T##N), N> {};
#define WARPMEX_VECTORS(T, KIND) WARPMEX_LANES(T, 2, KIND) WARPMEX_LANES(T, 3, KIND) WARPMEX_LANES(T, 4, KIND)
#define WARPMEX_WHOLE(T) WARPMEX_ONE(signed T, SIGNED) WARPMEX_ONE(unsigned T, UNSIGNED)
WARPMEX_ONE(double, DOUBLE) WARPMEX_ONE(float, SINGLE) WARPMEX_ONE(bool, LOGICAL) WARPMEX_ONE(char, SIGNED)
WARPMEX_WHOLE(char) WARPMEX_WHOLE(short) WARPMEX_WHOLE(int) WARPMEX_WHOLE(long) WARPMEX_WHOLE(long long)
WARPMEX_VECTORS(double, DOUBLE) WARPMEX_VECTORS(float, SINGLE) WARPMEX_VECTORS(int, SIGNED) WARPMEX_VECTORS(uint, UNSIGNED)
WARPMEX_VECTORS(short, SIGNED) WARPMEX_VECTORS(ushort, UNSIGNED) WARPMEX_VECTORS(char, SIGNED) WARPMEX_VECTORS(uchar, UNSIGNED)

template <class T> constexpr uint64_t pointee = Element<T>::value | WRITTEN;
template <class T> constexpr uint64_t pointee<const T> = Element<T>::value;
template <class T> constexpr uint64_t parameter = Element<T>::value;
template <class T> constexpr uint64_t parameter<T*> = pointee<T> | BY_POINTER;
template <class T> constexpr uint64_t parameter<T* __restrict__> = parameter<T*>;
template <class T> constexpr uint64_t parameter<Array<T>> = pointee<T> | CHECKED;

template <uint64_t...> struct Codes {};
template <class Function> struct Signature;
template <class... T> struct Signature<void (*)(T...)> { typedef Codes<parameter<T>...> Type; };
template <class T> using Variable = Codes<pointee<T>>;
template <class> __global__ void describe() {}

}  // namespace detail
}  // namespace warpmex

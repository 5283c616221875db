// Lets CUDA source compile as host C++. It includes no system header, which keeps that quick.
#include "thread.hpp"

static Thread emulated;
#define threadIdx emulated.thread
#define blockIdx emulated.block
#define blockDim emulated.block_size
#define gridDim emulated.grid_size

#define __global__
#define __device__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __shared__
#define __constant__
#define memcpy __builtin_memcpy

typedef unsigned long size_t;
typedef long ptrdiff_t;
extern "C" int printf(const char*, ...);
#define VECTORS(name, T) \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
  struct name##3 { T x, y, z; }; \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };
VECTORS(uint, unsigned) VECTORS(int, int) VECTORS(float, float) VECTORS(double, double)
VECTORS(short, short) VECTORS(ushort, unsigned short) VECTORS(char, signed char) VECTORS(uchar, unsigned char)

uint4 shared_memory[100 << 6];

// A GPU faults on a misaligned access, where the host would not.
template <class T> static bool __isGlobal(T* address) {
  if ((unsigned long)address % sizeof(T)) __builtin_trap();
  return true;
}
#define __builtin_assume(fact) (void)(fact)
template <class T> static T __ldg(const T* address) { return __isGlobal(address), *address; }
#define __ldcs __ldg
template <class T> static void __stwb(T* address, T value) { __isGlobal(address), *address = value; }

static void __syncthreads() { emulated.sync_block(); }
static bool __syncthreads_or(bool vote) {
  static bool any;
  any = false, __syncthreads();
  any |= vote, __syncthreads();
  return vote = any, __syncthreads(), vote;
}
static void __syncwarp() { emulated.exchange(0, 0); }
static long long clock64() { return __builtin_ia32_rdtsc(); }
static void __threadfence() {}
template <class T> static T __shfl_sync(unsigned, T value, int from_lane) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  bits = emulated.exchange(bits, from_lane & 31);
  memcpy(&value, &bits, sizeof value);
  return value;
}

static int __clz(unsigned bits) { return __builtin_clz(bits); }
static int __popc(unsigned bits) { return __builtin_popcount(bits); }
static unsigned __ballot_sync(unsigned, bool vote) { return emulated.exchange(vote, ALL_LANES); }

// Threads take turns, so these need no care; only atomicMin can meet a write from the host.
template <class T> static T atomicCAS(T* at, T expected, T value) { return __sync_val_compare_and_swap(at, expected, value); }
template <class T> static T atomicExch(T* at, T value) { T old = *at; return *at = value, old; }
template <class T> static T atomicAdd(T* at, T value) { return atomicExch(at, T(*at + value)); }
template <class T> static T atomicMax(T* at, T value) { return atomicExch(at, *at > value ? *at : value); }
template <class T> static T atomicMin(T* at, T value) {
  for (;;)
    if (T old = *(volatile T*)at; old <= value || atomicCAS(at, old, value) == old) return old;
}

static unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return ((unsigned long long)high << 32 | low) >> by % 32; }
static unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
  unsigned result = 0;
  for (int k = 0; k < 4; k++) result |= (((unsigned long long)high << 32 | low) >> 8 * (choices >> 4 * k & 7) & 255) << 8 * k;
  return result;
}
static unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
static unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }
static long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
static double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
static float __double2float_rz(double x) { return __longlong_as_double(__double_as_longlong(x) >> 29 << 29); }
static float __fadd_rz(float a, float b) { return __double2float_rz(double(a) + b); }
static float __fmul_rz(float a, float b) { return __double2float_rz(double(a) * b); }
static float __fdiv_rz(float a, float b) { return __double2float_rz(double(a) / b); }

namespace maths {
#define UNARY(name) \
  inline double name(double x) { return __builtin_##name(x); } \
  inline float name(float x) { return __builtin_##name##f(x); }
#define BINARY(name) \
  inline double name(double x, double y) { return __builtin_##name(x, y); } \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); }
UNARY(fabs) UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(round) UNARY(rint) UNARY(sqrt) UNARY(cbrt)
UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log1p) UNARY(log2) UNARY(log10)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma)
BINARY(fmod) BINARY(fmin) BINARY(fmax) BINARY(copysign) BINARY(hypot) BINARY(atan2) BINARY(pow)
// The C library lacks these. Bisection is slow, and owes nothing to the CPU back end's method.
template <class T> T erfcx(T x) {
  long double tail = 1, y = x;
  for (int k = 8; k--;) tail = 1 - (2 * k + 1) / (2 * y * y) * tail;
  return x > 50 ? tail / y / __builtin_sqrtl(__builtin_acosl(-1)) : __builtin_expl(y * y) * __builtin_erfcl(y);
}
inline double root_of(long double (*rising)(long double), long double level) {
  long long low = 0, high = __double_as_longlong(30);
  while (high - low > 1) (rising(__longlong_as_double(low + (high - low) / 2)) <= level ? low : high) = low + (high - low) / 2;
  return __longlong_as_double(low);
}
template <class T> T erfcinv(T q) {
  if (!(q > 0 && q < 2)) return q == 0 || q == 2 ? (1 - q) * __builtin_inf() : __builtin_nan("");
  return q == 1 ? 0 : q > 1 ? -erfcinv(2 - q) : root_of([](long double x) { return -__builtin_erfcl(x); }, -q);
}
template <class T> T erfinv(T p) {
  return copysign(fabs(p) <= 0.5 ? T(root_of([](long double x) { return __builtin_erfl(x); }, fabs(p))) : erfcinv(1 - fabs(p)), p);
}
template <class T> T jn(int order, T x) { return __builtin_jn(order, x); }
template <class T> T yn(int order, T x) { return __builtin_yn(order, x); }
template <class T> T abs(T x) { return x < 0 ? -x : x; }
inline bool isnan(double x) { return x != x; }
inline bool isinf(double x) { return __builtin_isinf(x); }
inline bool isfinite(double x) { return __builtin_isfinite(x); }
inline double ldexp(double x, int power) { return __builtin_ldexp(x, power); }
inline float ldexp(float x, int power) { return __builtin_ldexpf(x, power); }
inline float frexp(float x, int* power) { return __builtin_frexpf(x, power); }
inline double frexp(double x, int* power) { return __builtin_frexp(x, power); }
// The card's may be 2 ulp off.
inline float rsqrtf(float x) { return __builtin_nextafterf(1 / __builtin_sqrtf(x), 0); }
inline float powf(float x, float y) { return __builtin_powf(x, y); }
inline double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
inline float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline void sincos(double x, double* s, double* c) { __builtin_sincos(x, s, c); }
}  // namespace maths
using namespace maths;

template <auto KERNEL> struct Caller;
template <class... Parameters, void (*KERNEL)(Parameters...)> struct Caller<KERNEL> {
  static constexpr unsigned long bytes[] = {sizeof(Parameters)..., 0};
  template <int... K> struct Places {
    static void run(void** arguments) { KERNEL(*(Parameters*)arguments[K]...); }
  };
  static void run(void** arguments) { Places<__integer_pack(sizeof...(Parameters))...>::run(arguments); }
};

#define EMULATOR_ENTRY(registers, shared_bytes, ...) \
  extern "C" const Entry entry = {Caller<__VA_ARGS__>::run, &emulated, Caller<__VA_ARGS__>::bytes, (char*)shared_memory, \
                                  sizeof shared_memory, registers, shared_bytes};

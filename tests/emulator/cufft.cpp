// A stand-in cuFFT: plain sums, one dimension after another, with cuFFT's order and signs.
#include <algorithm>
#include <cmath>
#include <complex>
#include <map>
#include <vector>

#include "stream.hpp"

namespace {

struct Plan { std::vector<long long> slowest_first; long long batch; int type; bool by_rows; };
std::map<int, Plan> plans;
std::map<int, void*> streams;
int last_plan;

typedef std::vector<std::complex<double>> Values;

long long count_of(const Plan& plan) {
  long long count = plan.batch;
  for (long long length : plan.slowest_first) count *= length;
  return count;
}

// Transforms dimensions `first` to before `end`, where the fastest has `row` elements.
void transform(const Plan& plan, Values& values, long long row, size_t first, size_t end, int sign) {
  std::vector<long long> lengths = plan.slowest_first;
  lengths.back() = row;
  Values next(values.size());
  long long stride = values.size() / (plan.by_rows ? 1 : plan.batch);
  for (size_t dimension = 0; dimension < end; dimension++) {
    const long long length = lengths[dimension];
    stride /= length;
    if (dimension < first) continue;
    Values roots(length);
    for (long long k = 0; k < length; k++) roots[k] = std::polar(1.0, sign * 2 * M_PI * k / length);
    for (long long at = 0; at < (long long)values.size(); at++) {
      const long long k = at / stride % length;
      next[at] = 0;
      for (long long n = 0; n < length; n++) next[at] += values[at + (n - k) * stride] * roots[k * n % length];
    }
    values.swap(next);
  }
}

// From a real signal, it keeps half of each row.
template <class Input, class T> void to_complex(const Plan& plan, const Input* input, std::complex<T>* output, int sign) {
  const long long count = count_of(plan), row = plan.slowest_first.back(), kept = sizeof(Input) == sizeof(T) ? row / 2 + 1 : row;
  Values values(input, input + count);
  transform(plan, values, row, 0, plan.slowest_first.size(), sign);
  for (long long at = 0; at < count; at++)
    if (at % row < kept) *output++ = std::complex<T>(values[at]);
}

// Like cuFFT's, it destroys its input.
template <class T> void to_real(const Plan& plan, std::complex<T>* input, T* output) {
  const long long count = count_of(plan), row = plan.slowest_first.back(), kept = row / 2 + 1, rank = plan.slowest_first.size();
  Values half(input, input + count / row * kept), values(count);
  std::fill_n(input, half.size(), NAN);
  transform(plan, half, kept, 0, rank - 1, 1);
  for (long long at = 0; at < count; at++) {
    const long long start = at / row * kept, k = at % row;
    values[at] = k < kept ? half[start + k] : conj(half[start + row - k]);
  }
  transform(plan, values, row, rank - 1, rank, 1);
  for (long long at = 0; at < count; at++) output[at] = values[at].real();
}

template <class Work> int execute(int handle, int type, Work work) {
  if (plans.at(handle).type != type) return 1;
  return defer(streams.at(handle), [=] { work(plans.at(handle)); }), 0;
}

typedef std::complex<float> C;
typedef std::complex<double> Z;

}  // namespace

extern "C" {
int cufftCreate(int* handle) { return *handle = ++last_plan, 0; }
int cufftDestroy(int handle) { return plans.erase(handle), 0; }
int cufftSetStream(int handle, void* stream) { return streams[handle] = stream, 0; }
int cufftMakePlanMany64(int handle, int rank, long long* lengths, void* room, long long stride, long long distance, void*, long long,
                        long long, int type, long long batch, size_t*) {
  if (room && (rank > 1 || stride != batch || distance != 1)) return 1;
  return plans[handle] = {{lengths, lengths + rank}, batch, type, room != nullptr}, rank > 3;
}
int cufftExecC2C(int handle, C* in, C* out, int sign) { return execute(handle, 0x29, [=](auto& plan) { to_complex(plan, in, out, sign); }); }
int cufftExecZ2Z(int handle, Z* in, Z* out, int sign) { return execute(handle, 0x69, [=](auto& plan) { to_complex(plan, in, out, sign); }); }
int cufftExecR2C(int handle, float* in, C* out) { return execute(handle, 0x2a, [=](auto& plan) { to_complex(plan, in, out, -1); }); }
int cufftExecD2Z(int handle, double* in, Z* out) { return execute(handle, 0x6a, [=](auto& plan) { to_complex(plan, in, out, -1); }); }
int cufftExecC2R(int handle, C* in, float* out) { return execute(handle, 0x2c, [=](auto& plan) { to_real(plan, in, out); }); }
int cufftExecZ2D(int handle, Z* in, double* out) { return execute(handle, 0x6c, [=](auto& plan) { to_real(plan, in, out); }); }
}

// A stand-in cuFFT: plain sums, one dimension after another, with cuFFT's order and signs.
#include <cmath>
#include <complex>
#include <map>
#include <vector>

#include "stream.hpp"

namespace {

struct Plan { std::vector<long long> slowest_first; long long batch; int type; };
std::map<int, Plan> plans;
std::map<int, void*> streams;
int last_plan;

template <class T> void transform(int handle, const std::complex<T>* input, std::complex<T>* output, int sign) {
  const Plan& plan = plans.at(handle);
  long long count = plan.batch;
  for (long long length : plan.slowest_first) count *= length;
  std::vector<std::complex<double>> values(input, input + count), next(count);
  long long stride = count / plan.batch;
  for (long long length : plan.slowest_first) {
    stride /= length;
    std::vector<std::complex<double>> roots(length);
    for (long long k = 0; k < length; k++) roots[k] = std::polar(1.0, sign * 2 * M_PI * k / length);
    for (long long at = 0; at < count; at++) {
      const long long k = at / stride % length;
      next[at] = 0;
      for (long long n = 0; n < length; n++) next[at] += values[at + (n - k) * stride] * roots[k * n % length];
    }
    values.swap(next);
  }
  for (long long at = 0; at < count; at++) output[at] = std::complex<T>(values[at]);
}

template <class T> int execute(int handle, int type, const std::complex<T>* input, std::complex<T>* output, int sign) {
  if (plans.at(handle).type != type) return 1;
  return defer(streams.at(handle), [=] { transform(handle, input, output, sign); }), 0;
}

}  // namespace

extern "C" {
int cufftCreate(int* handle) { return *handle = ++last_plan, 0; }
int cufftDestroy(int handle) { return plans.erase(handle), 0; }
int cufftSetStream(int handle, void* stream) { return streams[handle] = stream, 0; }
int cufftMakePlanMany64(int handle, int rank, long long* lengths, void*, long long, long long, void*, long long, long long, int type,
                        long long batch, size_t*) {
  return plans[handle] = {{lengths, lengths + rank}, batch, type}, rank > 3;
}
int cufftExecC2C(int handle, std::complex<float>* input, std::complex<float>* output, int sign) { return execute(handle, 0x29, input, output, sign); }
int cufftExecZ2Z(int handle, std::complex<double>* input, std::complex<double>* output, int sign) { return execute(handle, 0x69, input, output, sign); }
}

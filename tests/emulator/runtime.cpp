// A stand-in for CUDA's static run time, over the stand-in driver. Files that the real nvcc has compiled
// link to it. Their copies and fills happen, late; their kernels are checked and do nothing.
//
// EMULATOR_REGISTERS   what each kernel uses
// EMULATOR_BAD_KERNEL  a part of the name of a kernel that goes outside its memory
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include "stream.hpp"

extern "C" {
int cuDevicePrimaryCtxRetain(void**, int);
int cuCtxSetCurrent(void*);
int cuCtxSynchronize();
int cuMemAlloc_v2(void**, size_t);
int cuMemFree_v2(void*);
}

namespace {

cudaError_t last_error;
int card;
struct { dim3 grid, block; size_t bytes; } pushed;

std::map<const void*, const char*>& names() {
  static std::map<const void*, const char*> known;
  return known;
}

cudaError_t kept(int code) { return code ? last_error = cudaError_t(code) : cudaSuccess; }
int registers() { return getenv("EMULATOR_REGISTERS") ? atoi(getenv("EMULATOR_REGISTERS")) : 32; }
// Each quarter of a multiprocessor has 16384 registers, and a thread takes them in eights.
int largest_block() { return std::min(1024, 16384 / (32 * ((registers() + 7) / 8 * 8)) * 128); }

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* image) { return static_cast<void**>(image); }
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaRegisterVar(void**, char*, char*, const char*, int, size_t, int, int) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }
void __cudaRegisterFunction(void**, const char* kernel, char*, const char* name, int, void*, void*, void*, void*, void*) { names()[kernel] = name; }
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t bytes, CUstream_st*) { return pushed = {grid, block, bytes}, 0; }
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* bytes, void**) { return *grid = pushed.grid, *block = pushed.block, *bytes = pushed.bytes, cudaSuccess; }
cudaError_t __cudaGetKernel(const char*** handle, const void* kernel) { return *handle = &names().at(kernel), cudaSuccess; }

cudaError_t __cudaLaunchKernel(const char** name, dim3 grid, dim3 block, void**, size_t bytes, cudaStream_t) {
  const int threads = block.x * block.y * block.z;
  if (!grid.x || !threads || threads > 1024 || bytes > 49152) return kept(cudaErrorInvalidValue);
  if (threads > largest_block()) return kept(cudaErrorLaunchOutOfResources);
  const char* bad = getenv("EMULATOR_BAD_KERNEL");
  if (bad && strstr(*name, bad)) defer_fault(cudaErrorIllegalAddress);
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t bytes, cudaStream_t stream) {
  return __cudaLaunchKernel(&names().at(kernel), grid, block, arguments, bytes, stream);
}
cudaError_t __cudaLaunchKernel_ptsz() { abort(); }
cudaError_t cudaLaunchKernel_ptsz() { abort(); }
cudaError_t cudaLaunchCooperativeKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t) { abort(); }
cudaError_t cudaDeviceReset() { abort(); }

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* needs, const void* kernel) {
  *needs = {};
  needs->numRegs = registers(), needs->maxThreadsPerBlock = largest_block(), needs->maxDynamicSharedSizeBytes = 49152;
  return kept(names().count(kernel) ? cudaSuccess : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaSetDevice(int chosen) {
  void* context;
  if (cuDevicePrimaryCtxRetain(&context, chosen) == cudaErrorInvalidDevice) return kept(cudaErrorInvalidDevice);
  return card = chosen, kept(cuCtxSetCurrent(context));
}

cudaError_t cudaGetDevice(int* current) { return *current = card, cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return kept(cuCtxSynchronize()); }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaMalloc(void** address, size_t bytes) { return kept(cuMemAlloc_v2(address, bytes)); }
cudaError_t cudaFree(void* address) { return cudaDeviceSynchronize() ? last_error : kept(address ? cuMemFree_v2(address) : 0); }
cudaError_t cudaMemset(void* to, int value, size_t bytes) { return defer(nullptr, [=] { memset(to, value, bytes); }), cudaSuccess; }

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind, cudaStream_t) {
  if (bytes && (!to || !from)) return kept(cudaErrorInvalidValue);
  return defer(nullptr, [=] { memcpy(to, from, bytes); }), cudaSuccess;
}

// As on a real card, it does not wait for warpmex's queue.
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind, nullptr) ? last_error : kept(finish_default_stream());
}

const char* cudaGetErrorString(cudaError_t) { return "an emulated failure"; }

const char* cudaGetErrorName(cudaError_t code) {
#define NAME(name) code == name ? #name:
  return NAME(cudaErrorInvalidValue) NAME(cudaErrorMemoryAllocation) NAME(cudaErrorInvalidDevice) NAME(cudaErrorLaunchOutOfResources) "another";
}
}

// What a MEX file that was written for MATLAB needs in Octave.
#pragma once

#include <csignal>
#include <cstring>

#include "gpu/mxGPUArray.h"
#include "library.h"

// Octave 10 refuses a MEX file without this.
extern "C" const int __octave_mex_soversion__ = 1;

// MATLAB's way to ask about Ctrl-C. It is weak, since a file that serves Octave may have its own.
extern "C" volatile sig_atomic_t octave_interrupt_state;
extern "C" __attribute__((weak)) bool utIsInterruptPending() { return octave_interrupt_state > 0; }

WRAPPED(bool, mxIsClass, (const mxArray* array, const char* name)) {
  return REAL(mxIsClass)(array, name) || (strcmp(name, "gpuArray") == 0 && mxIsGPUArray(array));
}

#if MX_HAS_INTERLEAVED_COMPLEX
extern "C" const int __mx_has_interleaved_complex__ = 1;

namespace guard {

// Octave 7 allocates only half of an interleaved complex array.
inline mxArray* made_whole(mxArray* array) {
  const size_t bytes = mxGetNumberOfElements(array) * (mxIsSingle(array) ? 8 : 16);
  if (!mxIsComplex(array) || bytes == 0) return array;
  void* data = mxRealloc(mxGetData(array), bytes);
  if (!data) raise("warpmex:outOfMemory", "the host has no room for a complex array.");
  mxSetData(array, memset(data, 0, bytes));
  return array;
}

}  // namespace guard

#define MAKE_WHOLE(name, parameters, arguments) \
  WRAPPED(mxArray*, name, parameters) { return guard::made_whole(REAL(name) arguments); }
MAKE_WHOLE(mxCreateDoubleMatrix, (mwSize rows, mwSize columns, mxComplexity parts), (rows, columns, parts))
MAKE_WHOLE(mxCreateNumericMatrix, (mwSize rows, mwSize columns, mxClassID id, mxComplexity parts), (rows, columns, id, parts))
MAKE_WHOLE(mxCreateUninitNumericMatrix, (mwSize rows, mwSize columns, mxClassID id, mxComplexity parts), (rows, columns, id, parts))
MAKE_WHOLE(mxCreateNumericArray, (mwSize rank, const mwSize* extents, mxClassID id, mxComplexity parts), (rank, extents, id, parts))
MAKE_WHOLE(mxCreateUninitNumericArray, (mwSize rank, const mwSize* extents, mxClassID id, mxComplexity parts), (rank, extents, id, parts))
#endif

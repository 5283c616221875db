/* Octave's mex.h with MATLAB's types, which have the same sizes. C++ will not take a size_t * for a long *. */
#ifndef WARPMEX_OCTAVE_MEX_H
#define WARPMEX_OCTAVE_MEX_H

#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define mwSize octave_mwSize
#define mwIndex octave_mwIndex
#define mxLogical octave_mxLogical
#include "../host/mxtypes.h"
#undef mwSize
#undef mwIndex
#undef mxLogical

typedef size_t mwSize, mwIndex;
typedef bool mxLogical;
typedef double real_T, real64_T;
typedef float real32_T;
typedef int int_T;
typedef unsigned uint_T;
typedef char char_T;
typedef unsigned char boolean_T;
#define CREAL_T creal_T
typedef struct { real64_T re, im; } creal_T, creal64_T;
typedef struct { real32_T re, im; } creal32_T;

/* Headers ask for this to know that they are in a MEX file. */
#define mex_h
#ifdef __cplusplus
#define EXTERN_C extern "C"
#else
#define EXTERN_C extern
#endif

/* Code that misses these takes its host for an old MATLAB, and defines mwSize itself. */
#define MX_API_VER 0x08000000
#define MX_TARGET_API_VER (MX_HAS_INTERLEAVED_COMPLEX ? MX_API_VER : 0x07300000)
#define MX_HAS_64BIT_ARRAY_DIMS 1
#define MWSIZE_MAX 0xffffffffffffUL
#define MWINDEX_MAX MWSIZE_MAX
#define MWSINDEX_MAX 0xffffffffffffL
#define MWSINDEX_MIN (-MWSINDEX_MAX)
#define MWSIZE_MIN 0UL
#define MWINDEX_MIN 0UL

#include "../host/mex.h"

#define mxMAXNAM mxMAXNAME
/* Octave's text is UTF-8 already. */
#define mxArrayToUTF8String mxArrayToString

#endif

/* vector.h at the widest integer vectors of the feature level. */
#pragma once

#if defined(CPB_LEVEL_AVX512)
#define VECTOR_BITS 512
#elif defined(CPB_LEVEL_AVX2)
#define VECTOR_BITS 256
#else
#define VECTOR_BITS 128
#endif
#include "simd/vector.h"

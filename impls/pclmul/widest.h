#include "simd/widest.h"

/* The primitive's valid message lengths, which its manifest gives and api.h repeats. */
#pragma once

#include "api.h"
#include "operations.h"

static inline int takes_length(cpb_length length) {
    cpb_length beyond_least = length - CPB_LEAST_BYTES;
    return beyond_least <= CPB_MOST_BYTES - CPB_LEAST_BYTES && beyond_least % CPB_STEP_BYTES == 0;
}

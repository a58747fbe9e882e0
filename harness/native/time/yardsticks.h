/* Loops of known shape that are timed beside the samples. A step is YARDSTICK_OPERATIONS long. */
#pragma once

#include "binding.h"

enum { YARDSTICK_OPERATIONS = 96 };
/* The sentinel runs this many steps for each step of a chain. */
enum { SENTINEL_FACTOR = 4 };

/* Dependent additions: one cycle each on every core, but a busy sibling thread delays them. */
repeated_call addition_chain;
/* Dependent operations that a sibling hardly delays, each a whole number of cycles long. */
repeated_call calibration_chain;
/* Independent additions: as fast as the core is wide, and slower when the core is shared. */
repeated_call sentinel;

#import "style.typ": *

= Method <method>

*Only checked code is timed.*
Before a binary is timed, that very binary must give its primitive's checksum, agree at each timed length with the portable reference (where there is one), and stay inside buffers that border on guard pages.
The timed loop's output is checked again in every process.
The peers are the installed OpenSSL, libgcrypt and libsodium, through their public interfaces.

*Cycles are core cycles.*
The time-stamp counter ticks at a fixed rate while the core's clock moves, so ticks are not cycles.
cpb reads the hardware cycle counter where one counts.
Elsewhere it times a dependency chain of known latency before and after each sample, and converts ticks by the rate that the chain shows.

*Disturbed samples are retaken.*
A busy sibling hyperthread slows throughput-bound code but leaves a latency chain alone, so calibration cannot see it.
A throughput-bound sentinel is therefore timed on both sides of each sample, and the sample is retaken if the sentinel is slower than its quiet level, which is remembered between runs.
Besides additions it has stores that wait in their queue, since a sibling that is merely awake takes half of that.
Zen 3 and Intel's cores with AVX-512 also throttle vector units that have been idle, so there they are worked to their full rate before each sample.
A row for which no quiet period came is starred as noisy, and supports no verdict.

*Intervals come from fresh processes.*
Memory layout differs between processes and changes speed, so rivals are interleaved in random order in each of several pinned processes.
A figure is the median of the processes' medians, and its 95% interval is the sign test's.
A ratio is taken process by process.
Unless we say otherwise, we time one whole message on a keyed context, hot in the cache, as the papers do.

*A claim is a range for one quantity,* which one formula computes from the paper's tables and from ours.
It _holds_ if our whole interval lies in the range and _fails_ if none of it does; otherwise we _cannot tell_.
The ranges are our reading of the authors' words, and the intervals are not corrected for the number of claims.
In a tally, a claim holds or fails only if it does so on every machine that measured it.
A failure on another CPU, with other code, is no evidence that the published figure was wrong.

#given(data.machines, "cpb reproduce", d => tabulate(d.table))

*The harness's own error.*
#given(data.error, "cpb doctor --accuracy", d => [
  We pass kernels of known cycle count through the same pipeline, compare a binary with a copy of itself, and plant small slowdowns (@own-error).
  The largest error on a known kernel is #d.worst.
  #if d.untested != none [No stored run tests the harness on #d.untested.]
  #tabulate(d.table) <own-error>
])

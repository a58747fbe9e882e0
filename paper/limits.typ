#import "style.typ": *

= Limits <limits>

- #if data.machines != none and data.machines.has_arm [
    *ARM figures are measured only where an ARM machine heads the column.*
  ] else [
    *No ARM hardware was measured.* Our ARM kernels were checked under emulation, and no emulated time is reported.
  ]
  A model knows nothing of caches or branch prediction.
- *Hashstream's bytes are our reconstruction,* and are not claimed to match the author's output.
- *The thesis prints no vectors,* so the byte conventions are ours: a field element is a little-endian integer, and the key is $t_1$ then $t_2$. MeshHash's vectors come from third-party copies of its reference code, not from NIST.
- *The code is ours.* A gap between a published and a measured figure mixes the CPU, the compiler and the programmer, and we cannot part them.
  #if data.names.len() > 1 [Each machine ran the code as it then stood, and its run records the sources' hashes; the kernels and the sentinel may differ between runs.]
- *An interval covers the variation between processes in one run,* not that between days or machines. Code that saturates one port can settle at several steady speeds on a shared machine, and the sentinel may not see why.
  #if data.machines != none and not data.machines.has_pmu [No machine here had a hardware cycle counter, so all cycles are calibrated ticks.]
  #if data.left_out != () [The report also has the runs from #data.left_out.join(", "), which are in other units or do not fit these tables.]
- *This is research code.* MeshHash is broken, and none of it should protect real data.

#import "style.typ": *

= The two-level BRW hash <thesis>

A Bernstein–Rabin–Winograd (BRW) polynomial takes $floor(l\/2)$ multiplications for $l$ blocks, where Horner's rule takes $l$.
The thesis @brw cuts a message of $L$ bits into $s$ superblocks of 31 blocks, evaluates each as a BRW polynomial $D_i$ in a key $t_1$, and returns
$D_1 t_2^(s+1) + dots.c + D_s t_2^2 + L t_2$ in $"GF"(2^128)$ or $"GF"(2^256)$: 16 multiplications for 31 blocks.
It builds a MAC, SC-MACa, and an authenticated cipher, AE-2a, on the hash.
Its figures are time-stamp ticks on a Haswell.
We built each of its strategies and batch sizes as it describes them.

#given(data.brw, "cpb reproduce brw", d => [
  Of the thesis's #d.tally (@brw-claims).
  Its central one, that BRW takes about half the time of Horner's rule, #claim(d, "half the time").verdict: the ratio is #claim(d, "half the time").measured, against a published #claim(d, "half the time").published.
  The claim that the hash is competitive, which the thesis did not measure, #claim(d, "competitive").verdict when its own strategies face the fastest peer's GMAC.
  @brw-best gives the costs themselves; for the published cost of 10 bytes, see erratum E9.
  #tabulate(d.table) <brw-claims>
  #tabulate(d.best) <brw-best>
])

= Which multiplication wins, and why <strategy>

A product in $"GF"(2^128)$ takes four carry-less multiplications by the schoolbook method, or three and some shuffles by Karatsuba's.
Its reduction takes three more (_mult_), or none and a dozen or so shifts and additions (_shift_).
A _batch_ issues the instructions of several independent products together.

#given(data.strategies, "cpb reproduce brw", d => [
  *The strategy.*
  For the whole hash, the verdict is #d.winner (@winners).
  Each choice trades the multiplier's time for that of the other vector units.
  Were the multiplier the only limit, karatsuba-shift, with three multiplications, would take $3\/7$ of schoolbook-mult's time on independent products.
  #d.trade
  We infer this from the times alone, and did not count the use of each port.

  *The batch.*
  A product that waits for the one before takes #d.latency.
  That latency over the cost of an independent product is the number that must be in flight to keep the core busy: #d.in_flight.
  An out-of-order core finds independent products by itself, so batching can gain most where the code has a chain, as Horner's rule has (@batches).
  #if data.brw != none [
    A batch of four changes the time of independent products by a factor of #claim(data.brw, "speeds up field").measured, and that of chained ones by #claim(data.brw, "latency").measured.
  ]

  *Not reducing.*
  Only a factor of another product needs reducing, so sums of products can stay unreduced, and a superblock then takes 8 reductions where the thesis makes 16.
  With 128-bit multiplications, as in the thesis, our kernel's speed over the best of its strategies is #d.delayed.
  With all of the CPU's features it is #d.widest.
  At 16 KiB the hash then takes #d.best, and its speed over the fastest peer's GMAC is #d.over_gmac.
  #tabulate(d.table) <winners>
  #draw(d.picture) <batches>
])

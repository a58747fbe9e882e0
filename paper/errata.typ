#import "style.typ": *
#let d = data.errata

= Errata <errata>

Our copies of the papers are machine-read, so a fault of notation may be the copy's.
The numbered errata are the thesis's.

/ E1: The BRW recursion is printed with the length $l$ where the split point belongs. Read so, it saves almost no multiplications.
/ E2: AE-2a's tag is printed as $"Hash"(C + R)$, which gives the empty message the tag 0 under every key. We use $"Hash"(C) + R$.
/ E3: Horner's rule is defined without the last multiplication, which appears only in the proof. Without it the length is added unkeyed, and the hash is not XOR-universal.
/ E4: With that multiplication, unequal lengths collide with probability up to $(s + 1)\/2^n$, not $s\/2^n$. The thesis gives no number for equal lengths; over all of them the bound is $(s + 30)\/2^n$.
/ E5: The empty message, which the thesis excludes, hashes to 0. Over Salsa20 its SC-MACa tag would be the key $t_1$.
/ E6: The zero nonce, which the thesis does not exclude, makes AE-2a over Salsa20 reveal both hash keys in two queries.
/ E7: Its Table 6 prints #d.typo cycles per byte at one level where the others have #d.neighbours.
/ E8: Its Tables 1 and 2 cannot describe the multiplier behind the others. The best product, #d.product cycles, would make the hash take at least #d.implied cycles per byte, but its Table 5 has #d.whole.
  #if d.unoptimised != none [
    The thesis calls optimisation optional, so we built our code without it.
    Our time over the published is then #claim(d.unoptimised, "size of unoptimised").measured\; the guess that this explains why shifts lose so badly in its Table 1 #claim(d.unoptimised, "shifts lose").verdict.
  ]
/ E9: The figures for 1 and 10 bytes in its Table 5 come to #d.calls cycles a call, less than the latency of one carry-less multiplication on its CPU. The work was probably optimised out of the loop.
  #if data.brw != none [In cycles, our fastest call on one byte takes #claim(data.brw, "One byte").measured.]

#given(data.forgeries, "cpb attack", d => [
  E2, E3, E5 and E6 allow forgeries, as a repeated nonce does.
  We mounted each attack of @forgeries through the code's public calls, and #d.tally end with a forged message accepted or a key confirmed.
  #tabulate(d.table) <forgeries>
])

In Hashstream, #d.mismatches cells of the summary table differ from the same cells of the full tables, by at most #d.widest_gap.
MeshHash's text never increments the block counter, though its code does, and that code shifts a 64-bit word by 64 places, which C leaves undefined; we follow the text's rotation and the code's counter.

#import "style.typ": *

= Hashstream <prf>

Hashstream @hashstream hashes its input and feeds the result and a nonce to a stream cipher: Poly1305 with ChaCha20 (PC), or GHASH with AES-CTR (GA).
Two calls make an SIV authenticated cipher.
Our copy of the paper has its tables but not its prose, so *our bytes are a reconstruction* with the same parts and cost structure, and the claims are what its Skylake tables show.
Those figures are of OpenSSL 1.1.1's kernels.
To compare like with like, we hold our code and the peers to AVX2, AES-NI and PCLMULQDQ.

#given(data.hashstream, "cpb reproduce hashstream", d => [
  Of these #d.tally (@hashstream-claims).
  On long messages, SIV's measured cost over the published is #d.long, as a geometric mean of PC and GA (@siv); with no limit on features it is #d.unlimited.
  At 16 bytes, where the calls' overhead counts for more than the kernels, it is #d.short.
  That SIV over GA costs at most about half as much again as AES-GCM #claim(d, "AES-GCM").verdict.
  #tabulate(d.table) <hashstream-claims>
  #draw(d.picture) <siv>
])

= Adiantum <sectors>

Adiantum @adiantum encrypts a sector with two passes of NH and Poly1305, one of XChaCha12, and a single AES block.
HPolyC hashes with Poly1305 alone.
The paper's figures are from a Cortex-A7, which has NEON but no AES instructions.
The nearest that we can measure is a core whose AES instructions go unused, with AES bitsliced.
That tests whether the claims carry over to other vector units; it does not test them on the A7.

#given(data.adiantum, "cpb reproduce adiantum", d => [
  Of the #d.tally (@adiantum-claims).
  The headline, decryption over five times faster than AES-256-XTS, #claim(d, "five times").verdict: the factor is #claim(d, "five times").measured, against a published #claim(d, "five times").published.
  With AES instructions, for which the paper claims nothing, Adiantum's time over AES-256-XTS's is #d.over_xts (@sector-costs).
  HPolyC derives 48 bytes of subkeys to Adiantum's 1136, so with a new key for each message it can be the faster on short ones.
  Adiantum overtakes it at about #d.break_even.
  #tabulate(d.table) <adiantum-claims>
  #tabulate(d.costs) <sector-costs>
])

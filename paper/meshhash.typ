#import "style.typ": *

= MeshHash <mesh>

MeshHash @meshhash keeps a ring of 64-bit _pipes_, five for a 256-bit digest.
For each word of the message, every pipe passes through an S-box of two multiplications and adds its neighbour.
The design was broken during the competition, and its author's repair, MeshHash2, feeds earlier words back at the end of each block.
We did not obtain the original attack, and claim no improvement on it.

*Speed.*
The paper timed portable C on a Core 2 Duo, against the SHAs of its day.
We time our portable C against OpenSSL, which uses the SHA instructions where a CPU has them.
#given(data.meshhash, "cpb reproduce meshhash", d => [
  Of the #d.tally (@meshhash-claims, @meshhash-costs).
  That MeshHash-256 has about the speed of SHA-256, which we read as within a factor of two, #claim(d, "speed of SHA-256").verdict: its time over SHA-256's is #claim(d, "speed of SHA-256").measured.
  #tabulate(d.table) <meshhash-claims>
  #tabulate(d.costs) <meshhash-costs>
])

*What statistics reveal.*
We test avalanche, the independence and uniformity of output bits, collisions of truncated digests on structured inputs, and the cycles and merging of streams, and we pipe the output to outside batteries where they are installed.
#given(data.statistics, "cpb stats --controls", d => [
  #if d.uniform != none [
    The tests are themselves tested: over many seeds their p-values are consistent with uniform on #d.uniform.passed#if d.uniform.failed != none [, but not on #d.uniform.failed].
  ]
  #if d.caught != none [They catch #d.caught.tally functions that we weakened on purpose (@catches).] else [@catches counts the failures.]
  MeshHash-256 #d.verdict.
  #if d.smallest != none [The avalanche test could have seen a bias of #d.smallest in any one pair of input and output bit.]
  #if d.one_pipe != none [With a single pipe, where a second preimage needs no search, MeshHash #d.one_pipe.]
  A pass is no evidence of security: these tests see the output only after many rounds, and the faults lie inside one#if d.sbox != none [ (@sbox)].
  #tabulate(d.table) <catches>
  #draw(d.sbox, width: 46%) <sbox>
])

*What they do not.*
#given(data.attacks, "cpb attack", d => {
  let shown(name, prose) = if name in d.details { prose(typeset(d.details.at(name))) }
  [
    Each attack of @attacks finds a new result from a seed, which the reference implementation must confirm; #d.tally succeed.
    #shown("differential", detail => [At full size we flip the top bit of every pipe and data word: #detail.])
    #shown("free-start", _ => [An attacker who picks the starting pipes gets a collision in one round.])
    #if d.scaling != none [
      A round can be undone by guessing one word, which allows meeting in the middle.
      With smaller words, by our own scaling of the design, second preimages on states of $s$ = #d.scaling.sizes bits took $2^(c s)$ steps, with $c$ from #d.scaling.exponents (@work).
    ]
    No collision or second preimage for the real hash follows from this.
    #if d.stopped != none [MeshHash2's feedback stops #d.stopped attacks that we repeated on it.]
    #if "one-pipe-adapted" in d.second [With one pipe, an attack that also steers the words fed back #d.second.one-pipe-adapted.]
    #tabulate(d.table) <attacks>
    #draw(d.work, width: 70%) <work>
  ]
})

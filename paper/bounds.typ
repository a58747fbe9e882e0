#import "style.typ": *

= The bounds <bounds>

A hash is $epsilon$-almost-$Delta$-universal if two distinct inputs have any one difference under at most a share $epsilon$ of the keys.
For the two-level hash $epsilon = (s + 30)\/2^n$: two superblocks' BRW polynomials differ by one of degree at most 30 in $t_1$, and Horner's rule adds degree $s$ in $t_2$.
It thus grows with the number of superblocks, where GHASH's $(l + 1)\/2^128$ grows with the number of blocks.

#given(data.bounds, "cpb prove", d => {
  let shown(name, prose) = if name in d.details { prose(typeset(d.details.at(name))) }
  [
    SageMath scripts, which share no arithmetic with the C, check the fields, the BRW schedules, the limb bounds of Poly1305, the errata and the bounds.
    Of their #d.checks (#d.kinds), and #d.planted were also shown to fail on a planted error.
    @choice sets each bound beside the hash's cost.
    #if d.toys.rows != () [At toy sizes we tried every pair of inputs, difference and key, to see how near the truth comes to each bound (@toys).]
    #shown("tight/two-level-hash", _ => [At full size the two-level bound is all but tight: we built pairs, in both fields, that collide with probability $(s + 30)\/2^n - 30 s\/2^(2 n)$.])
    #shown("brw/shortest-schedules", detail => [A search over the orders of a superblock's products finds that #detail.])

    #shown("usage/adiantum-table", detail => [We rebuilt Adiantum's table of usage limits from its Theorem 1: #detail.])
    At an advantage of $2^(-32)$, the number of 4 KiB messages that one key may take is about #typeset(d.messages).
    These leave out the cipher's own insecurity, and allow Hashstream's nonces to repeat.
    All but the first two are our own derivations, whose arithmetic was checked but whose arguments no one has reviewed.
    #tabulate(d.choice) <choice>
    #tabulate(d.toys) <toys>
  ]
})

// `cpb paper` builds this. Every result in it comes from `data`, which is computed from stored runs.
#import "style.typ": *

#show: article.with[Cycles per byte, measured again: a reproduction study \ of the BRW hash, Hashstream, Adiantum and MeshHash]

#pad(x: 1.2cm, y: 0.3em)[
  #set text(size: 9.5pt)
  *Abstract.* We implement four symmetric designs anew, check every binary, and repeat their papers' measurements in core cycles, with confidence intervals.
  Of their #data.coverage.all published figures, #data.coverage.measured have a measured counterpart here and #data.coverage.modelled a modelled one.
  #if data.machines != none [The measurements are from #data.machines.names.]
  #if data.error != none [On kernels of known cost the harness errs by at most #data.error.worst on #data.error.names.]
  #for (key, name) in (brw: "the BRW hash", hashstream: "Hashstream", adiantum: "Adiantum", meshhash: "MeshHash") {
    if data.at(key) != none [Of #name's #data.at(key).tally. ]
  }
  #if data.strategies != none [
    With delayed reduction the BRW hash takes #data.strategies.best.
  ]
  #if data.statistics != none and data.attacks != none [
    Statistically MeshHash-256 #data.statistics.verdict, and #data.attacks.tally attacks on its parts and reduced versions succeed.
  ]
  We also check the universal hashes' bounds, and list the errata that we met.
]

= Introduction

A figure in cycles per byte outlives the CPU that it was measured on, and is quoted long after anyone has run the code.
We ask which of four papers' conclusions survive new code and new machines.
Ghosh's thesis @brw builds a universal hash from BRW polynomials and compares four ways to multiply in a binary field.
Krovetz's Hashstream @hashstream joins a universal hash and a stream cipher into a pseudorandom function of any input and output length.
Crowley and Biggers's Adiantum @adiantum encrypts disk sectors on processors without AES instructions.
Fay's MeshHash @meshhash was a SHA-3 candidate, and is broken.

All the designs' code is ours, so this is a test of each idea and not of its author's program.
Every figure is marked as _published_, _measured_ or _modelled_, and the three are never mixed.
The document is itself an output of the harness, cpb: its numbers, tables, pictures and verdicts are computed from stored runs by `cpb paper`, and `cpb reproduce` makes such a run on the reader's machine.
The accompanying report gives every table in full, and accounts for each of the #data.coverage.at("not reproduced") published figures that we did not reproduce.

#include "method.typ"
#include "thesis.typ"
#include "ciphers.typ"
#include "models.typ"
#include "bounds.typ"
#include "meshhash.typ"
#include "errata.typ"
#include "limits.typ"

#set text(size: 9pt)
#bibliography("sources.yml", title: "References", style: "ieee")

#import "style.typ": *

= The papers' own cores, modelled <models>

Most of Hashstream's figures, and all of Adiantum's, were taken on ARM cores that we do not have.
We wrote NEON kernels, traced the instructions that one call executes under an emulator, and gave the trace to llvm-mca's model of the core.
Such a model assumes that every load hits and every branch is predicted, and its quality varies from core to core, so each must earn its place.
The Hashstream paper's figures are OpenSSL's; we pass OpenSSL through each model and compare.
That error includes whatever has changed in OpenSSL since.

#given(data.models, "cpb model --papers", d => [
  We give modelled cycles only where the median error is at most #d.most_error: for #d.trusted (@standings).
  #if d.host_error != none [Against measurements on a machine of our own, the same method's median error is #d.host_error.]
  #if d.hashstream.rows != () [@modelled-hashstream sets our kernels beside the paper's.]
  #if d.arm != none [
    On the Cortex-A72 model at 4096 bytes, our time over OpenSSL's is #d.arm.over_openssl.
    The two-level hash, which the thesis did not try on ARM, takes a modelled #d.arm.brw cycles per byte there, #d.arm.brw_over_ghash of GHASH's time.
  ]

  #if d.a7 != none [
    LLVM has no model of the Cortex-A7, so *we cannot tell whether Adiantum's claims hold on its own core.*
    Our decryption of 4096 bytes there executes #d.a7.adiantum instructions per byte for Adiantum and #d.a7.xts for AES-256-XTS, where the paper has #d.a7.published cycles.
  ]
  #if d.headline != none [On a modelled Cortex-A72 denied its AES instructions, Adiantum's lead is a factor of #d.headline.factor\; allowing for the model's error, the claim of over five #d.headline.verdict.]
  #if d.haswell != none [
    On the model of the thesis's Haswell, the best product takes #d.haswell.product cycles against a published #data.errata.product (see erratum E8), and the whole hash #d.haswell.hash cycles per byte against #data.errata.whole.
  ]
  #tabulate(d.standings) <standings>
  #tabulate(d.hashstream) <modelled-hashstream>
])

"""Each kind of fault is planted, and must be named while the sound code goes on."""

import csv
import os
from pathlib import Path

import pytest
from support import require_peers, run, run_json, vector_file, write_implementation, write_toy_hash

import cpb
from cpb.catalogue.manifests import built_in

FAULTS = {
    "syntax": ("this is not C", "", "does not compile: code.c"),
    "unlinked": ("void absent(void); absent()", "", "undefined reference to `absent'"),
    "one-length": ("sum += inlen == 1777", "", "disagrees with ref at 1777 bytes"),
    "long": ("sum += inlen > 8000", "", "disagrees with ref at 8308 bytes"),
    "all-ones": ('sum += inlen == 99 && !memcmp(in, "\\377\\377\\377\\377", 4)', "", "of all ones"),
    "crash": ("if (inlen == 50) *(volatile int *)8 = 0", "", "crashes: Segmentation fault"),
    "abort": ("if (inlen > 200) abort()", "", "crashes: Aborted (one-shot hash of 201 bytes"),
    "exit": ("if (inlen > 200) exit(0)", "", "ends the process, with status 0"),
    "hang": ("while (*(volatile unsigned long long *)&inlen == 60)", "", "hangs"),
    "over-read": ("((volatile char *)in)[inlen]", "", "out of bounds, past the end of the message"),
    "under-read": ("((volatile char *)in)[-1]", "", "before the start of the message"),
    "over-write": ("", "out[4] = 0", "out of bounds, past the end of the output"),
    "under-write": ("", "out[-1] ^= 1", "writes out of bounds, before the start of the output"),
    "clobber": ("", "if (inlen > 9) ((unsigned char *)in)[9] ^= 1", "changes its message"),
    "overlap": ("out[0] = 0", "", "output on the message"),
    "alignment": ("sum += inlen > 63 && (size_t)in % 64 == 1 && inlen % 64 < 63", "", "misaligned"),
    "unwritten": ("if (inlen == 300) return 0", "", "another output"),
    "status": ("if (inlen == 7) return 3", "", "returns 3"),
}


def test_every_fault_is_named_and_only_sound_code_is_timed():
    write_toy_hash("crypto_hash/toy/ref")
    write_toy_hash("crypto_hash/toy/chatty", 'if (inlen < 3) puts("done"), fflush(stdout)')
    for name, (before, after, _) in FAULTS.items():
        write_toy_hash(f"crypto_hash/toy/{name}", before, after)

    rows = {r["impl"]: r for r in run_json("check", "--impl-dir", ".", "--timeout", 2, status=1)}
    for name, (_, _, cause) in FAULTS.items():
        assert rows[name]["status"] == "fail", name
        assert cause in rows[name]["reason"]
    assert rows["ref"]["status"] == rows["chatty"]["status"] == "pass"

    options = ["--bytes", 64, "--timeout", 2, "--patience", 0]
    result = run("bench", "--impl-dir", ".", *options, "--format", "csv", status=1)
    timed = list(csv.DictReader(result.stdout.splitlines()))
    assert {(r["impl"], r["verified"]) for r in timed} == {("ref", "False"), ("chatty", "False")}
    assert all(f"toy:{name} " in result.stderr for name in FAULTS)


@pytest.mark.parametrize(
    ("planted", "cause"),
    [
        ("sum += inlen == 50000", "disagrees with ref at 50000 bytes"),
        ("static int n; sum += inlen == 50000 && ++n > 9", "wrong output in the timing loop"),
        ("static int n; if (inlen == 50000 && ++n > 9) abort()", "Aborted (while timed"),
    ],
)
def test_a_fault_that_shows_only_at_the_timed_length_gives_no_row(planted, cause):
    write_toy_hash("crypto_hash/toy/ref")
    write_toy_hash("crypto_hash/toy/late", planted)
    with pytest.warns(UserWarning, match="toy:late"):
        frame = cpb.bench("toy", [64, 50000], impl_dirs=".", patience=0)
    assert cause in frame.attrs["failures"][0]["reason"]
    assert list(frame["impl"]) == ["ref", "ref"]


def test_without_a_reference_the_majority_decides():
    def statuses():
        return [row["status"] for row in run_json("check", "--impl-dir", ".", status=1)]

    write_toy_hash("crypto_hash/toy/a")
    write_toy_hash("crypto_hash/toy/b", "sum = 2")
    assert statuses() == ["fail", "fail"]
    write_toy_hash("crypto_hash/toy/c")
    assert statuses() == ["pass", "fail", "pass"]


def test_a_checksum_file_verifies_and_a_wrong_one_fails():
    write_toy_hash("crypto_hash/toy/a")
    (row,) = run_json("check", "--impl-dir", ".")
    assert "unverified" in row["reason"]
    path = Path("crypto_hash/toy/checksumbig")
    path.write_text(row["checksumbig"].upper() + "\r\n", encoding="utf-16")
    assert run_json("check", "--impl-dir", ".")[0]["reason"] == ""
    path.write_text("0" * 64)
    assert "its checksumbig is" in run_json("check", "--impl-dir", ".", status=1)[0]["reason"]
    path.write_text("nonsense")
    assert "64 hexadecimal digits" in run("check", "--impl-dir", ".", status=2).stderr


def test_a_known_primitive_is_held_to_its_sizes_and_lengths():
    body = "int crypto_uhash(void *o, void *i, long n, void *k) { return %d; }"
    write_implementation("crypto_uhash/brw128/lazy", body % -1, BYTES=16, KEYBYTES=16)
    write_toy_hash("crypto_hash/sha256/short")
    rows = run_json("check", "brw128:lazy", "sha256:short", "--impl-dir", ".", status=1)
    assert "refuses a valid length" in rows[0]["reason"]
    assert "CRYPTO_BYTES as 4, but sha256 has 32" in rows[1]["reason"]


MAC = """
    #include <string.h>
    #include "crypto_auth.h"
    typedef unsigned char u8;
    typedef unsigned long long ull;
    int crypto_auth(u8 *out, const u8 *in, ull n, const u8 *k) {
        *out = k[0] + (n ? in[n - 1] : 0);
        return 0;
    }
    int crypto_auth_verify(const u8 *t, const u8 *in, ull n, const u8 *k) {
        u8 tag;
        crypto_auth(&tag, in, n, k);
        return %s;
    }
    int crypto_auth_beforenm(u8 *state, const u8 *k) { return *state = %s, 0; }
    int crypto_auth_afternm(u8 *out, const u8 *in, ull n, const u8 *state) {
        return crypto_auth(out, in, n, state);
    }"""


@pytest.mark.parametrize(
    ("verify", "state", "cause"),
    [
        ("-(tag != *t)", "*k", "unverified"),
        ("0", "*k", "accepts a forgery"),
        ("-1", "*k", "rejects a genuine input"),
        ("-(tag != *t)", "*k + 1", "(keyed auth"),
        ("-(tag != *t)", "state[1] = *k", "past the end of the state"),
    ],
)
def test_verification_and_keyed_calls(verify, state, cause):
    sizes = {"BYTES": 1, "KEYBYTES": 1, "BEFORENMBYTES": 1}
    write_implementation("crypto_auth/toy/a", MAC % (verify, state), **sizes)
    (row,) = run_json("check", "--impl-dir", ".", status=int(cause != "unverified"))
    assert cause in row["reason"]


WIDE = """
    typedef unsigned char u8;
    typedef unsigned long long ull;
    static int shift(u8 *out, const u8 *in, ull n, int by) {
        for (ull i = 0; i < n; i++) out[i] = in[i] + by;
        return n < 16 ? -1 : 0;
    }
    int crypto_wide_encrypt(u8 *out, const u8 *in, ull n, const u8 *t, ull tn, const u8 *k) {
        return shift(out, in, n, *k + (tn ? t[tn - 1] : 0));
    }
    int crypto_wide_decrypt(u8 *out, const u8 *in, ull n, const u8 *t, ull tn, const u8 *k) {
        return shift(out, in, n, -*k - (tn > %d ? t[tn - 1] : 0));
    }"""


def test_a_wide_cipher_must_invert_at_every_tweak_length():
    write_implementation("crypto_wide/sound/a", WIDE % 0, KEYBYTES=1)
    write_implementation("crypto_wide/broken/a", WIDE % 1, KEYBYTES=1)
    cipher = cpb.load("sound", impl_dirs=".")
    assert cipher.encrypt(b"\1", b"\2", bytes(16)) == b"\3" * 16
    frame = cpb.bench("sound", 64, impl_dirs=".", params={"tweak_bytes": 5}, patience=0)
    assert list(frame["call"]) == ["encrypt", "decrypt"]
    with pytest.raises(cpb.ImplementationError, match="does not undo"):
        cpb.load("broken", impl_dirs=".")


def test_an_edit_is_rebuilt_even_if_it_looks_older_and_lies_outside_the_folder():
    folder = write_toy_hash("a b$#/crypto_hash/toy/a", '\n#include "../shared.h"\n')
    digests = []
    for start in (1, 2):
        (folder.parent / "shared.h").write_text(f"sum = {start};")
        os.utime(folder.parent / "shared.h", (0, 0))
        digests.append(cpb.load("toy", impl_dirs=folder).hash(b"")[0])
    assert digests == [1, 2]


def test_the_procedure_gives_supercops_checksums_on_the_peers_sha256():
    require_peers("sha256")
    with vector_file("supercop-checksums.csv").open() as file:
        theirs = {row["primitive"]: row["checksumsmall"] for row in csv.DictReader(file)}
    assert {row["checksumsmall"] for row in run_json("check", "sha256")} == {theirs["sha256"]}
    for primitive in {each.primitive for each in built_in()}:
        pinned = primitive.checksums["checksumsmall"]
        assert theirs.get(primitive.name, pinned) == pinned

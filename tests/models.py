"""Slow models on Python's integers, and a way to call building blocks that take a counter."""

import ctypes
import struct
from functools import cache

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from support import STRICT

from cpb.building.libraries import Build, Toolchain, build_library, why_unavailable
from cpb.catalogue.patterns import Catalogue

P1305 = 2**130 - 5
SIGMA = b"expand 32-byte k"


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=False))


def pad16(data):
    return data + bytes(-len(data) % 16)


def _rotate(x, places):
    x %= 2**32
    return (x << places | x >> 32 - places) % 2**32


def _fed_forward(x, start):
    return struct.pack("<16I", *((a + b) % 2**32 for a, b in zip(x, start, strict=True)))


def chacha_block(key, counter, nonce, rounds=20):
    start = struct.unpack("<16I", SIGMA + key + struct.pack("<QQ", counter % 2**64, nonce))
    x = list(start)
    for number in range(rounds):
        for i in range(4):
            a, b, c, d = (4 * row + (i + row * (number % 2)) % 4 for row in range(4))
            for p, q, r, places in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
                x[p] = (x[p] + x[q]) % 2**32
                x[r] = _rotate(x[r] ^ x[p], places)
    return _fed_forward(x, start)


def salsa20_block(key, counter, nonce):
    middle = SIGMA[4:8] + struct.pack("<QQ", nonce, counter % 2**64) + SIGMA[8:12]
    start = struct.unpack("<16I", SIGMA[:4] + key[:16] + middle + key[16:] + SIGMA[12:])
    x = list(start)
    for _ in range(20):
        for i in range(4):
            y = [(5 * i + 4 * row) % 16 for row in range(4)]
            for step, places in enumerate((7, 9, 13, 18)):
                x[y[(step + 1) % 4]] ^= _rotate(x[y[step]] + x[y[step - 1]], places)
        x = [x[4 * (i % 4) + i // 4] for i in range(16)]
    return _fed_forward(x, start)


def aes_blocks(key, blocks):
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(blocks)


def clamped(key):
    return int.from_bytes(key[:16], "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF


def poly1305_sum(r, message):
    total = 0
    for at in range(0, len(message), 16):
        total = (total + int.from_bytes(message[at : at + 16] + b"\1", "little")) * r % P1305
    return total


def poly1305(key, message):
    tag = poly1305_sum(clamped(key), message) + int.from_bytes(key[16:], "little")
    return (tag % 2**128).to_bytes(16, "little")


def gcm_product(a, b):
    x, y, product = int.from_bytes(a, "big"), int.from_bytes(b, "big"), 0
    for i in reversed(range(128)):
        product ^= (x >> i & 1) * y
        y = y >> 1 ^ (y & 1) * (0xE1 << 120)
    return product.to_bytes(16, "big")


@cache
def counter_streams(primitive, function):
    """For each backend, a function of key, counter, nonce and length."""

    def caller(implementation):
        toolchain = Toolchain(cflags=f"-O3 {STRICT} -fvisibility=default")
        call = ctypes.CDLL(build_library(Build(implementation, toolchain)).path)[function]

        def stream(key, counter, nonce, length):
            out, number = ctypes.create_string_buffer(length), ctypes.c_uint64
            call(out, None, ctypes.c_size_t(length), key, number(counter % 2**64), number(nonce))
            return out.raw

        return stream

    ours = [each for each in Catalogue().matching(primitive) if not each.library]
    return {each.name: caller(each) for each in ours if not why_unavailable(each)}

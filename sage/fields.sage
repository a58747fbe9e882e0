"""The fields, the formulas for a product and its reduction, and the compiled multipliers."""

from cpb.proving.multipliers import multipliers
from cpb.proving.script import *

include(globals(), "models/binary")

POLYVAL = x^128 + x^127 + x^126 + x^121 + 1


@check(SYMBOLIC)
def moduli():
    for n, f in MODULI.items():
        require(f.degree() == n and f.is_irreducible(), f"{f} is irreducible")
    require(POLYVAL == MODULI[128].reverse(), "POLYVAL's modulus is GHASH's, reversed")
    require((2^130 - 5).is_prime(proof=True), "2^130 - 5 is prime")
    return "both moduli are irreducible, and 2^130 - 5 is prime"


def schoolbook(a, b, X, times):
    (a0, a1), (b0, b1) = a, b
    return times(a1, b1) * X^2 + (times(a1, b0) + times(a0, b1)) * X + times(a0, b0)


def karatsuba(a, b, X, times):
    (a0, a1), (b0, b1) = a, b
    high, low = times(a1, b1), times(a0, b0)
    return high * X^2 + (times(a1 + a0, b1 + b0) + high + low) * X + low


@check(SYMBOLIC)
def products():
    """The indeterminates are 64-bit words, and X is x^64."""
    R.<X, a0, a1, a2, a3, b0, b1, b2, b3> = GF(2)[]
    made = []

    def product_of(method, a, b):
        if len(a) == 1:
            made.append(1)
            return a[0] * b[0]
        half = len(a) // 2
        halves = [(vector(c[:half]), vector(c[half:])) for c in (a, b)]
        return method(*halves, X^half, lambda c, d: product_of(method, c, d))

    value = lambda words: sum(word * X^i for i, word in enumerate(words))
    costs = (schoolbook, 2, 4), (karatsuba, 2, 3), (schoolbook, 4, 16), (karatsuba, 4, 9)
    for method, words, count in costs:
        a, b, name = [a0, a1, a2, a3][:words], [b0, b1, b2, b3][:words], method.__name__
        made.clear()
        require(product_of(method, a, b) == value(a) * value(b), f"{name} gives the product")
        require(len(made) == count, f"{name} takes {count} products of words")
        squares = sum(word^2 * X^(2 * i) for i, word in enumerate(a))
        require(squares == value(a)^2, "a square has no cross terms")
    return "schoolbook (4 or 16 products of words), Karatsuba (3 or 9) and squaring are right"


@check(SYMBOLIC)
def bytewise_product():
    """ARMv7 multiplies bytes. With X = x^8, place i of diagonal k is a_(i+k) b_i + a_i b_(i+k).
    It belongs at X^(2 i + k), or 8 lower if i + k wrapped round."""
    digits, X = generic(16, "X")
    a, b = pieces(digits, 8)
    total = 0
    for k, i in cartesian_product([range(5), range(8)]):
        j = (i + k) % 8
        place = a[i] * b[j] + (a[j] * b[i] if 0 < k < 4 else 0)
        total += place * X^(2 * i + k - (8 if i + k >= 8 else 0))
    require(total == X.parent()(a) * X.parent()(b), "five diagonals make the product")
    return "NEON's product of words from five diagonals of byte products is right"


def barrett_mult(c, n):
    g, high = MODULI[n] - x^n, c.shift(-n)
    q = high + (high.shift(64 - n) * g).shift(-64)
    return c.truncate(n) + (q * g).truncate(n)


def barrett_shift(c, n):
    down, up = {128: ((63, 62, 57), (0, 1, 2, 7)), 256: ((62, 59, 54), (0, 2, 5, 10))}[n]
    high = c.shift(-n)
    q = high + sum(high.shift(64 - n).shift(-i) for i in down)
    return c.truncate(n) + sum(q.shift(i) for i in up).truncate(n)


def folding(c, n):
    """Each word above x^n is multiplied by g and moved down, from the top."""
    for i in reversed(range(n // 64)):
        word = c.shift(-n - 64 * i).truncate(64)
        c = c.truncate(n + 64 * i) + (word * (MODULI[n] - x^n)).shift(64 * i)
    return c


def montgomery(c):
    """c x^-128 modulo POLYVAL's modulus, in two steps that each clear the lowest word."""
    for _ in range(2):
        low = c.truncate(64)
        c = c.shift(-64) + low * (x^63 + x^62 + x^57) + low.shift(64)
    return c


@check(SYMBOLIC)
def reductions():
    """Each formula is linear over GF(2), so the powers of x are enough."""
    for n, f in MODULI.items():
        for method in barrett_mult, barrett_shift, folding:
            for i in range(2 * n - 1):
                require(method(x^i, n) == x^i % f, f"{method.__name__} reduces x^{i} in GF(2^{n})")
    for i in range(255):
        r = montgomery(x^i)
        require(r.degree() < 128 and (r * x^128 - x^i) % POLYVAL == 0, f"Montgomery reduces x^{i}")
    return "Barrett's (by products and by shifts), folding and Montgomery's are right on a basis"


@check(SYMBOLIC)
def ghash_as_polyval():
    """With ~ the reversal of 128 bits, ~(a H) = ~a (x ~H) x^-128. Both sides are bilinear, and at
    a = x^i and H = x^j they depend on i + j alone."""
    reverse = lambda a: a.reverse(127)
    for i, j in [(0, j) for j in range(128)] + [(i, 127) for i in range(128)]:
        key = x * reverse(x^j) % POLYVAL
        same = montgomery(reverse(x^i) * key) == reverse(x^(i + j) % MODULI[128])
        require(same, f"POLYVAL's product of x^{i} and x^{j} is GHASH's")
    return "GHASH's product is POLYVAL's, on reversed blocks and the reversed key times x"


def compare_multipliers(n):
    F, size = field(n), n // 8
    powers = [to_bytes([F.gen()^i]) for i in range(2 * n - 1)]
    samples = [[F.random_element() for _ in range(1001)] for _ in range(2)]
    samples[0][0] = samples[1][0] = F.from_integer(2^n - 1)
    a = b"".join(power * n for power in powers[:n]) + to_bytes(samples[0])
    b = b"".join(powers[:n]) * n + to_bytes(samples[1])
    expected = b"".join(b"".join(powers[i : i + n]) for i in range(n))
    expected += to_bytes(c * d for c, d in zip(*samples))
    native = multipliers(n)
    targets = ["aarch64", "armv7"] if settings.full else []
    emulated = [each for target in targets for each in multipliers(n, target, "neon/*")]
    # Zeros in front move each pair through every place of a batch.
    for shift in range(8 if settings.full else 1):
        left, right, products = (bytes(shift * size) + each for each in (a, b, expected))
        for each in native if shift else native + emulated:
            require(each.mul(left, right) == products, f"gf{n}:{each.impl} multiplies as Sage does")
    counts = f"{len(native)} native variants" + f" and {len(emulated)} under qemu" * bool(emulated)
    return f"{counts} agree on all {n^2} pairs of a basis, and on 1001 sampled pairs"


@check(EXHAUSTIVE)
def compiled_gf128():
    return compare_multipliers(128)


@check(EXHAUSTIVE)
def compiled_gf256():
    return compare_multipliers(256)

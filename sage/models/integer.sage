"""Poly1305, NH and the hashes of HPolyC and Adiantum, in the Adiantum paper's notation and at any
size. A string of bits is a Python string, with the least significant bit first."""

from dataclasses import dataclass


def bin_(n, value):
    return f"{int(value) % int(2^n):0{n}b}"[::-1] if n else ""


def int_(M):
    return ZZ(int(M[::-1] or "0", 2))


def bits(data):
    return bin_(8 * len(data), int.from_bytes(data, "little"))


def pad(n, M):
    return M + "0" * (-len(M) % n)


@dataclass(frozen=True)
class Sizes:
    """The paper's, unless said otherwise."""

    n: int = 128
    p: int = 2^130 - 5
    mask: str = "1" * 28 + ("0" * 6 + "1" * 26) * 3 + "0" * 4
    tweak_length_bits: int = 32
    w: int = 32
    s: int = 2
    r: int = 4
    u: int = 8192

    def Poly1305(self, K, M):
        k, h = Zmod(self.p)(K & int_(self.mask)), 0
        for at in range(0, len(M), self.n):
            h = k * (h + int_(M[at : at + self.n] + "1"))
        return ZZ(h) % 2^self.n

    def NH(self, K, M):
        w, s, h = self.w, self.s, ""
        for at in range(0, len(M), self.u):
            chunk = M[at : at + self.u]
            for i in range(0, 2 * s * w * self.r, 2 * s * w):
                word = lambda j: (int_(K[i + j : i + j + w]) + int_(chunk[j : j + w])) % 2^w
                firsts = [j + k * w for j in range(0, len(chunk), 2 * s * w) for k in range(s)]
                h += bin_(2 * w, sum(word(j) * word(j + s * w) for j in firsts))
        return h

    def HPolyC(self, K, T, L):
        return self.Poly1305(K, pad(self.n, bin_(self.tweak_length_bits, len(T)) + T) + L)

    def H_T(self, K_T, T, L):
        return self.Poly1305(K_T, bin_(self.n, len(L)) + T)

    def H_L(self, K_L, K_N, L):
        return self.Poly1305(K_L, self.NH(K_N, pad(2 * self.s * self.w, L)))

    def Adiantum(self, K, T, L):
        K_T, K_L, K_N = int_(K[: self.n]), int_(K[self.n : 2 * self.n]), K[2 * self.n :]
        return (self.H_T(K_T, T, L) + self.H_L(K_L, K_N, L)) % 2^self.n

    def Poly1305_epsilon(self, l):
        """A difference modulo 2^n is one of at most 8 modulo p, and each has ceil(l / n) roots."""
        return ceil(2 * self.p / 2^self.n) * ceil(ZZ(l) / self.n) / 2^self.mask.count("1")

    def NH_epsilon(self):
        return 2^(-self.r * self.w)

    def HPolyC_epsilon(self, l_T, l_L):
        return self.Poly1305_epsilon(self.tweak_length_bits + l_T) + self.Poly1305_epsilon(l_L)

    def Adiantum_epsilon(self, l_T, l_L):
        compressed = 2 * self.r * self.w * ceil(ZZ(l_L) / self.u)
        return self.NH_epsilon() + self.Poly1305_epsilon(max(self.n + l_T, compressed))


PAPER = Sizes()

"""BRW polynomials, the orders in which the C code evaluates them, and decimated Horner."""

import re
from itertools import combinations

from cpb.proving.script import *

include(globals(), "models/binary")

PRODUCTS = range(2, SUPERBLOCK, 2)
THESIS_BATCH_SIZES = range(1, 5)


@check(SYMBOLIC)
def polynomials():
    for l in range(SUPERBLOCK + 1):
        m, t = generic(l, "t")
        made = []
        P = BRW(t, m, lambda a, b: made.append(1) or a * b)
        require(len(made) == l // 2, f"{l} blocks take {l // 2} multiplications")
        if l >= 3:
            degree = 2 * split_point(l) - 1
            require(P.degree() == degree and P.is_monic(), f"{l} blocks give degree {degree}")
        else:
            require(P.degree() == l - 1, f"{l} blocks give degree {l - 1}")
        require(BRW_inverse(P, l) == m, f"{l} blocks can be read back from their polynomial")
    return (
        "for 0 to 31 blocks BRW is injective, takes floor(l/2) multiplications, and from 3 blocks "
        "is monic of degree 2^(floor(lg l) + 1) - 1"
    )


def product_inputs():
    """For each product of a superblock, the products that are summands of its factors. This
    follows the recursion itself, with a new indeterminate for each product that it makes."""
    R = PolynomialRing(GF(2), ["t"] + [f"{c}{j}" for c in "mP" for j in range(1, SUPERBLOCK + 1)])
    inputs = {}

    def times(a, b):
        numbers = lambda f, c: [int(str(v)[1:]) for v in f.variables() if str(v)[0] == c]
        (j,) = numbers(b, "m")
        inputs[j] = sorted(numbers(a, "P"))
        return R(f"P{j}")

    BRW(R.gen(0), R.gens()[1 : SUPERBLOCK + 1], times)
    return inputs


def schedules_in_c():
    lines = re.findall(r"#define SCHEDULE_(\d+)\(B\)(.*)", c_source("schedules.h"))
    batches = lambda line: re.findall(r"B\((.*?)\)", line)
    found = {int(b): [list(map(int, B.split(","))) for B in batches(line)] for b, line in lines}
    require(sorted(found) == list(range(1, 9)), "schedules.h has the batch sizes 1 to 8")
    return found


@check(SYMBOLIC)
def schedules():
    (m, t), inputs = generic(SUPERBLOCK, "t"), product_inputs()
    m = [None] + m
    for size, schedule in schedules_in_c().items():
        P = {}
        require(sorted(sum(schedule, [])) == list(PRODUCTS), f"schedule {size} has every product")
        for batch in schedule:
            require(len(batch) <= size, f"{batch} fits a batch of {size}")
            ready = all(i in P for j in batch for i in inputs[j])
            require(ready, f"{batch} of schedule {size} needs earlier batches only")
            for j in batch:
                k = j & -j
                earlier = t if k == 2 else sum(P[j - step] for step in (2, 4, 8) if step < k)
                P[j] = (t^k + m[j]) * (m[j - 1] + earlier)
        value = P[16] + P[24] + P[28] + P[30] + m[31]
        require(value == BRW(t, m[1:]), f"schedule {size} gives BRW")
    return "the 8 schedules of schedules.h compute BRW, with no dependency inside a batch"


def run_assignments(c, names):
    """Evaluates each `name = call(...);` of a piece of C in turn."""
    c = re.sub(r"\bin\b", "this", re.sub(r"/\*.*?\*/", "", c, flags=re.S)).replace("*step", "step")
    for name, value in re.findall(r"(\w+) =\s+(\w+\(.*?\));", c, re.S):
        names[name] = eval(value, names)


@check(SYMBOLIC)
def delayed_loop():
    """One turn of the loop takes any sum to sum u + BRW, and leaves the factors that it has made
    for the next turn as the lines before the loop would. Induction does the rest."""
    blocks, t = generic(2 * SUPERBLOCK + 2, "t")
    this, following, (total, u) = pieces(blocks, SUPERBLOCK)
    body = c_source("superblocks.h").partition("hash_superblocks(")[2]
    before, _, turn = body.partition("for (;;")
    steps = {
        "leaf": lambda m, t, j: (t + m[j - 2]) * (t^2 + m[j - 1]),
        "branch": lambda m, t, j, factor: (t^(j & -j) + m[j - 1]) * factor,
        "factor_of": lambda m, j, earlier: earlier + m[j - 2],
        "add_products": operator.add,
        "multiply_unreduced": operator.mul,
    }
    given = {**steps, "t": t, "step": u, "sum": total, "next": following}
    state, fresh = {**given, "this": this}, {**given, "this": following}
    run_assignments(before + turn, state)
    run_assignments(before, fresh)
    require(state["sum"] == total * u + BRW(t, this), "a turn adds BRW of its superblock")
    for name in set(fresh) - set(given) - {"this"}:
        require(state[name] == fresh[name], f"{name} is ready for the next turn")
    return "the pipelined loop of superblocks.h computes Horner's rule over BRW, for any length"


def shortest_schedule(inputs, size):
    """Breadth-first search. A batch never gains by leaving out a product that is ready."""
    reached = {frozenset(): []}
    while frozenset(inputs) not in reached:
        further = {}
        for done, schedule in reached.items():
            ready = [j for j in sorted(inputs) if j not in done and done.issuperset(inputs[j])]
            for batch in combinations(ready, min(size, len(ready))):
                further.setdefault(done.union(batch), schedule + [list(batch)])
        reached = further
    return reached[frozenset(inputs)]


@check(EXHAUSTIVE)
def shortest_schedules():
    inputs, rows = product_inputs(), []
    chain = lambda j: 1 + max(map(chain, inputs[j]), default=0)
    for size, used in schedules_in_c().items():
        shortest, is_thesis = shortest_schedule(inputs, size), size in THESIS_BATCH_SIZES
        least = max(ceil(ZZ(len(inputs)) / size), *map(chain, inputs))
        require(len(shortest) == least, f"batches of {size} meet the bound of work and of depth")
        require(is_thesis or len(used) == least, f"our schedule {size} is as short as can be")
        rows.append({"size": size, "used": used, "shortest": shortest, "is_thesis": is_thesis})
    longer = [
        f"{len(row['used'])} rounds for batches of {row['size']}"
        for row in rows
        if len(row["used"]) > len(row["shortest"])
    ]
    counts = ", ".join(str(len(row["shortest"])) for row in rows)
    verdict = f"but for the thesis's {' and '.join(longer)}" if longer else "the thesis's too"
    detail = f"batches of 1 to 8 need {counts} rounds; each schedule in use is optimal, {verdict}"
    return detail, {"inputs": inputs, "schedules": rows}


@check(SYMBOLIC)
def decimation():
    """As in decimation.h: zeros in front, p chains in u^p, and a last product for each chain."""
    for p in range(1, 9):
        for count in range(4 * p + 2):
            f, u = generic(count, "u")
            chains = [0] * p
            for group in pieces([0] * (-count % p) + f, p):
                chains = [chain * u^p + c for chain, c in zip(chains, group)]
            value = sum(chain * u^(p - i) for i, chain in enumerate(chains))
            require(value == Horner(u, f), f"decimation by {p} is right for {count} coefficients")
    return "decimation by p = 1 to 8 equals Horner's rule, for 0 to 4 p + 1 coefficients"

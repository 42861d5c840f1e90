"""Seeded, random rules, aimed at where a translation could part from Python."""

import random

NUMBERS = ["0", "1", "2", "3", "-1", "-2", "5", "63", "64", "True", "False"]
HUGE = ["2**62", "9223372036854775807", "-9223372036854775807", "3037000500", "(-9223372036854775807 - 1)"]
HEAD = """
import math
from itertools import chain, combinations, pairwise
import nimsweep

TABLE = (3, -1, 4, 1, -5)


class Generated(nimsweep.HeapGame):
    k: int = 3
    allowed = frozenset({1, 4, 6})

    def start(self, heap):
        return heap, True

    def twice(self, n, more=1):
        return 2 * n + more

    def lower(self, n):
        for step in self.moves:
            if step > n:
                return
            yield n - step

    def same(self, items):
        return items

    def options(self, position):
        h, s = position
        a, b = h, 1
        xs, ts = [h, s, 2], self.moves
"""


class Rules:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = ["h", "s", "a", "b"]
        self.yields = self.random.random() < 0.5
        self.is_linear = seed % 4 == 0  # so that some leave the same trace at many heaps

    def pick(self, *forms, depth):
        """Fill in one form: N is a number, L a list, T a tuple, M a number or None, I an iterable, and V a name.

        That name may be read between <V and V>.
        """
        parts, known = [], len(self.names)
        form = self.random.choice(forms)
        name = f"v{self.random.randrange(3)}"
        makers = {"N": self.number, "L": self.list, "T": self.tuple, "I": self.iterable, "M": self.maybe}
        for word in form.split():
            if word == "<V":
                self.names.append(name)
            elif word == "V>":
                del self.names[known:]
            else:
                parts.append(name if word == "V" else makers[word](depth - 1) if word in makers else word)
        return " ".join(parts)

    def number(self, depth):
        chance = self.random.random()
        if depth <= 0 or chance < 0.15:
            return self.random.choice(HUGE if chance < 0.01 else [*self.names * 3, *NUMBERS, "self.k"])
        linear = ["( N + N )", "( N - N )", "( N < N )", "( N == N )", "( N if N else N )", "min( N , N )", "abs( N )"]
        if self.is_linear and chance < 0.9:
            return self.pick(*linear, "( 2 * N )", "( N in I )", depth=depth)
        return self.pick(
            *linear,
            *(f"( N {op} N )" for op in ("*", "//", "%", "&", "|", "^", "and", "or", "!=", ">=")),
            *(
                "( N << N % 70 )",
                "( N >> N )",
                "( N ) ** ( N % 5 )",
                "( - N )",
                "( ~ N )",
                "( not N )",
                "( N < N <= N )",
            ),
            *("len( L )", "sum( I )", "max( I , default= N )", "min( L )", "any( I )", "all( I )", "bool( L )"),
            *("( N in I )", "( N not in self.allowed )", "L [ N ]", "T [ N % 2 ]", "T [-1]", "divmod( N , N )[1]"),
            *("( L == L )", "( T != T )", "self.twice( N )", "self.twice( N , more= N )", "math.gcd( N , N )"),
            *("math.isqrt( abs( N ))", "( N ).bit_length()", "( N ).bit_count()", "T .count( N )", "L .index( N )"),
            *(
                "sum( <V N V> for V in I )",
                "any( <V N V> for V in I if <V N V> )",
                "max( N , N , N )",
                "( M == M )",
                "( M is None )",
                "( M + 1)",
                "(not M )",
                "( M in ( N , None))",
            ),
            depth=depth,
        )

    def maybe(self, depth):
        return self.pick("( N if N else None)", "(None if N else N )", depth=depth + 1)

    def list(self, depth):
        if depth <= 0:
            return self.random.choice(["xs", "xs", "[h, a]", "[b]"])
        return self.pick(
            *("[ N , N ]", "( L + L )", "list( I )", "sorted( I )", "L [ N : N ]", "L [ N :]", "L [::-1]", "L [1::2]"),
            *("[ <V N V> for V in I ]", "[ <V N V> for V in I if <V N V> ]", "[* I , N ]", "( L * ( N % 3 ))"),
            *("( L if N else L )", "( L or L )", "self.same( L )", "[p - q for p, q in zip( I , I )]"),
            *("[p * q for p, q in enumerate( I , N )]", "[q - p for p, q in pairwise( I )]"),
            "[p ^ q for p, q in combinations( I , 2)]",
            depth=depth,
        )

    def tuple(self, depth):
        if depth <= 0:
            return self.random.choice(["ts", "TABLE", "self.moves", "position"])
        return self.pick("( N , N )", "( T + T )", "tuple( I )", "T [: N ]", "(* T , N )", "T [1:]", depth=depth)

    def iterable(self, depth):
        ranges = ["range( N % 6 )", "range( N % 7 , N % 9 )", "range( N % 7 , -3, - ( N % 3 ))"]
        return self.pick("L", "T", *ranges, "reversed( L )", "self.lower( N )", "chain( L , T )", depth=depth + 1)

    def option(self):
        if self.yields:
            return self.pick("yield N , N", "yield from (( <V N , N V> ) for V in I )", depth=3)
        return self.pick(
            "out.append(( N , N ))", "out += [( <V N , N V> ) for V in I ]", "out = [*out, ( N , s)]", depth=3
        )

    def statements(self, depth, in_loop=False):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            chance = self.random.random()
            if chance < 0.3:
                lines.append(self.option())
            elif chance < 0.65 or not depth:
                changes = ["xs = L", "xs.append( N )", "xs += L", "xs[ N % 2 ] = N", "xs.sort()", "xs.remove( N )"]
                others = ["a = N", "b += N", "a, b = b, N", "ts = T", "a, *xs = T", "*xs, b = L", "a, b = T"]
                lines.append(self.pick(*changes, *others, "ys = xs; xs.append( N ); a = len(ys)", depth=3))
            else:
                # A loop's variable is a new one, or one that is read again after the loop.
                loops = ["for a in I :", "for b in I :", "for b, a in enumerate( I ):", "while 0 < b < 9:"]
                head = self.pick("if N :", "if N :", *loops, depth=3)
                is_loop = not head.startswith("if")
                body = ["b += 2"] * head.startswith("while") + self.statements(depth - 1, in_loop or is_loop)
                if head.startswith("while"):
                    body = [line for line in body if line == "b += 2" or "b" not in line.partition("=")[0]]
                    body = body[:1] + [line for line in body[1:] if not line.startswith(" ") and not line.endswith(":")]
                if self.random.random() < 0.3:
                    leaves = ["break", "continue"] if in_loop or is_loop else ["return" + " out" * (not self.yields)]
                    body += [self.pick("if N :", depth=2), f"    {self.random.choice(leaves)}"]
                lines += [head, *(f"    {line}" for line in body)]
                if not is_loop and self.random.random() < 0.5:
                    lines += ["else:", *(f"    {line}" for line in self.statements(depth - 1, in_loop))]
        return lines

    def text(self):
        lines = [
            "out = []",
            *self.statements(2),
            self.option(),
            "yield a, b" if self.yields else "return out + [(a, b)]",
        ]
        return HEAD + "".join(f"        {line}\n" for line in lines)

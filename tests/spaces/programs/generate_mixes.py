"""Prints a program whose kernels mix address spaces: generate_mixes.py SEED COUNT [--ask]

Each kernel is a function that mixes.hpp runs both on the device and, as plain C++, on the host. Every pointer has at
least four elements after it, which belong to one work-item. With --ask, kernels also ask where their pointers lead.
"""

import random
import sys

ORIGINS = ["m.global", "m.local", "own", "other"]
POINTERS = ["p", "q", "s.first", "s.second"]
HELPERS = 3


class Kernel:
    def __init__(self, seed, asks):
        self.seed = seed
        self.random = random.Random(seed)
        self.asks = asks
        self.helpers = 0
        # The fewer ways a kernel mixes its pointers in, the more of them have one space, which must be the right one.
        self.variety = self.random.choice([0.15, 0.3, 0.6, 1])
        self.allowed = {}

    def pick(self, *choices):
        """One of the choices, of which this kernel uses the first and some others. Only the chosen one is built."""
        allowed = [choice for index, choice in enumerate(choices) if index == 0 or self.allows(choice)]
        choice = self.random.choice(allowed)
        return choice() if callable(choice) else choice

    def allows(self, choice):
        key = choice.__code__ if callable(choice) else choice
        return self.allowed.setdefault(key, self.random.random() < self.variety)

    def condition(self):
        return f"(x >> {self.random.randrange(12)} & 1)"

    def index(self):
        return self.random.choice([str(self.random.randrange(4)), f"x >> {self.random.randrange(12)} & 3"])

    def place(self):
        """Something that holds a pointer."""
        return self.pick(
            lambda: self.random.choice(POINTERS),
            lambda: f"s.list[{self.index()}]",
            lambda: f"m.in_global[{self.index()}]",
            lambda: f"m.in_local[{self.index()}]",
            "(*pp)",
        )

    def pointer(self, origins, depth=0):
        def plain():
            return self.random.choice([self.place(), f"({self.random.choice(origins)} + ({self.index()}))"])

        def inner():
            return self.pointer(origins, depth + 1)

        if depth == 2 or self.random.random() < 0.4:
            return plain()
        return self.pick(
            plain,
            lambda: f"({self.condition()} ? {inner()} : {inner()})",
            lambda: f"as_pointer(as_integer({inner()}))",
            lambda: f"as_pointer((as_integer({inner()}) + 4UL * x + 3 & ~3UL) - 4UL * x)",
            lambda: f"through_halves({inner()})",
            lambda: f"through_bytes({inner()}, x)",
            lambda: f"through_union({inner()})",
            lambda: f"through_distance({inner()}, {inner()})",
            lambda: f"both({inner()}, {inner()}).{self.random.choice(['first', 'second'])}",
            lambda: f"or_else({self.condition()} ? {inner()} : nullptr, {inner()})",
        )

    def statement(self, origins, depth=0):
        def pointer():
            return self.pointer(origins)

        def block():
            return " ".join(self.statement(origins, depth + 1) for _ in range(self.random.randint(1, 3)))

        if self.asks and self.random.random() < 0.15:
            return f"x = x * 5 + space_number({pointer()}, m);"
        if self.random.random() < 0.35:
            read, written = f"({pointer()})[{self.index()}]", f"({pointer()})[{self.index()}]"
            return f"x = x * 31 + {read}; {written} = x;"
        if depth < 2 and self.random.random() < 0.2:
            return self.random.choice(
                [
                    f"if {self.condition()} {{ {block()} }} else {{ {block()} }}",
                    f"for (unsigned i = x & 3; i > 0; --i) {{ {block()} }}",
                ]
            )
        if self.helpers and self.random.random() < 0.25:
            call = f"helper{self.seed}_{self.random.randrange(self.helpers)}({pointer()}, {pointer()}, s, pp, x, m)"
            return f"{{ cell *got = {call}; {self.place()} = got; }}"
        return self.pick(
            lambda: f"{self.place()} = {pointer()};",
            lambda: f"pp = {self.condition()} ? &{self.place()} : &{self.place()};",
            lambda: f"x += add_atomically({self.condition()} ? m.global + 1 : m.local + 2, x);",
            lambda: f"x += {pointer()} == {pointer()};",
            lambda: f"x += ({self.condition()} ? table : {pointer()})[{self.index()}];",
            lambda: f"x += *tables[{self.index()}];",
            lambda: f"__builtin_memmove({pointer()}, {pointer()}, 4 * (1 + ({self.index()})));",
            lambda: f"__builtin_memset({pointer()}, x & 255, 8);",
            lambda: f"__builtin_memcpy({self.random.choice(['m.in_global', 'm.in_local'])}, s.list, sizeof s.list);",
            lambda: f"{{ box copy = s; copy.list[{self.index()}] = {pointer()}; copy.weights[x & 3] = x; s = copy; }}",
            lambda: f"s.weights[{self.index()}] += x; x += s.weights[{self.index()}];",
        )

    def body(self, origins, count):
        return "\n".join("  " + self.statement(origins) for _ in range(count))

    def text(self):
        parts = []
        for number in range(HELPERS):
            # Its own copy of `pp` may come to point to its own parameters, but does not outlive them.
            parameters = "cell *p, cell *q, box &s, cell **pp, cell &x, const places &m"
            body = self.body(ORIGINS[:2], self.random.randint(1, 3))
            parts.append(f"cell *helper{self.seed}_{number}({parameters}) {{\n{body}\n  return {self.place()};\n}}")
            self.helpers += 1
        first = ", ".join(self.random.choice(ORIGINS) for _ in range(2))
        parts.append(
            f"cell kernel{self.seed}(const places &m, cell x) {{\n"
            "  cell own[8] = {1, 2, 3, x}, other[8] = {x, 5, 6};\n"
            f"  cell *p = {self.random.choice(ORIGINS)}, *q = {self.random.choice(ORIGINS)}, **pp = &q;\n"
            f"  box s = make_box({first});\n"
            f"{self.body(ORIGINS, self.random.randint(5, 10))}\n"
            "  return x + sum_of(own) + sum_of(other);\n}"
        )
        return "\n".join(parts)


def main():
    first, count = int(sys.argv[1]), int(sys.argv[2])
    seeds = range(first, first + count)
    print('#include "mixes.hpp"')
    for seed in seeds:
        print(Kernel(seed, "--ask" in sys.argv).text())
    print("int main() {\n  sycl::queue queue;\n  int failures = 0;")
    for seed in seeds:
        print(f"  failures += !agrees<kernel{seed}>(queue, {seed});")
    print("  return failures != 0;\n}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""generate_indices.py SEED COUNT prints random kernels for random_indices.hpp. Compile them with -fwrapv."""

import random
import sys

TYPES = ["int"] * 5 + ["unsigned"] * 3 + ["long", "std::size_t", "std::size_t", "short", "std::uint8_t"]
IDS = ["x", "x", "x", "y", "at.local_x", "at.local_x", "at.local_y", "at.group_x"]
SIZES = ["a.n", "a.n", "a.m", "a.u", "a.s", "at.items_x", "at.groups_x", "at.items_x * at.groups_x"]


class Kernel:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.variables: list[str] = []
        self.count = 0

    def size(self) -> str:
        return self.random.choice([*SIZES, "1", "2", "3", "8", "16", "100"])

    def leaf(self) -> str:
        pick = self.random.random()
        if pick < 0.4 and self.variables:
            return self.random.choice(self.variables)
        if pick < 0.75:
            return self.random.choice(IDS)
        return self.size() if pick < 0.95 else f"a.in[{self.random.choice(IDS)} & 7]"

    def value(self, depth: int) -> str:
        if depth == 0:
            return self.leaf()
        a, b = self.value(depth - 1), self.value(self.random.randrange(depth))
        kind, small = self.random.choice(TYPES), self.random.choice([2, 3, 4, 7, 32])
        forms = [f"({a} + {b})"] * 4 + [f"({a} * {self.size()} + {b})"] * 3 + [f"({a} - {b})", f"({a} - 1)"]
        forms += [f"({a} / {small})", f"({a} % {small})", f"({a} >> 1)", f"({a} & {small - 1})", f"({a} ^ 1)"]
        forms += [f"({a} % (({self.size()} & 63) + 1))", f"static_cast<{kind}>({a})", f"({a} * 1103515245)"]
        forms += [f"sycl::{which}<{kind}>({a}, {b})" for which in ("min", "max")]
        forms += [f"({self.condition(0)} ? {a} : {b})", f"static_cast<int>(static_cast<std::uint8_t>({a}) * 0.5F)"]
        return self.random.choice(forms)

    def condition(self, depth: int) -> str:
        left = self.value(depth)
        forms = [f"{left} < {self.size()}"] * 4 + [f"{left} <= {self.value(depth)}", f"{left} > 0", f"{left} >= 0"]
        forms += [f"{left} != {self.size()} - 1", f"{left} != 0", f"{self.size()} > 3"]
        test = self.random.choice(forms)
        joint = self.random.choice(["&&", "&&", "||", "", "", "", ""])
        return f"({test} {joint} {self.condition(0)})" if joint else f"({test})"

    def new_variable(self) -> str:
        self.count += 1
        return f"v{self.count}"

    def loop(self, depth: int) -> str:
        name, limit = self.new_variable(), self.size()
        start, test, step = self.random.choice(
            [
                ("0", f"< {limit}", "+= 1"),
                (self.leaf(), f"< {limit}", f"+= {self.size()}"),
                (self.leaf(), f"<= {limit}", "+= 2"),
                (limit, "> 0", "-= 1"),
                (f"{limit} - 1", ">= 0", "-= 1"),
                (limit, "> 0", ">>= 1"),
                ("1", f"< {limit}", "*= 2"),
                ("0", f"!= {limit}", "+= 1"),
            ]
        )
        head = f"for ({self.random.choice(TYPES)} {name} = {start}; {name} {test} && memory.goes_on(); {name} {step})"
        return head + self.block(depth - 1, [name])

    def statement(self, depth: int) -> str:
        pick = self.random.random()
        if pick < 0.3 and depth > 0:
            return f"if {self.condition(self.random.randrange(2))}{self.block(depth - 1, [])}"
        if pick < 0.5 and depth > 0:
            return self.loop(depth)
        if pick < 0.65:
            name = self.new_variable()
            text = f"{self.random.choice(TYPES)} {name} = {self.value(self.random.randrange(3))};"
            self.variables.append(name)
            return text
        if pick < 0.7:
            return f"if {self.condition(0)} return;"
        if pick < 0.74 and self.variables:
            return f"{self.random.choice(self.variables)} += {self.leaf()};"
        return f"memory.write_own(own, {self.value(1)});" if pick < 0.78 else self.write()

    def write(self) -> str:
        return f"memory.write({self.value(self.random.randrange(3))});"

    def block(self, depth: int, declared: list[str]) -> str:
        outer = self.variables
        self.variables = [*outer, *declared, *declared]
        lines = [self.statement(depth) for _ in range(self.random.randrange(1, 3))]
        if not any("memory.write(" in line for line in lines):
            lines.append(self.write())
        self.variables = outer
        return " {\n" + "\n".join(lines) + "\n}"

    def source(self) -> str:
        kind = self.random.choice(["int", "int", "unsigned", "std::size_t"])
        ids = ", ".join(f"{axis} = at.group_{axis} * at.items_{axis} + at.local_{axis}" for axis in "xy")
        body = self.block(3, [])
        return f"[](const place &at, const arguments &a, auto memory) {{\nconst {kind} {ids};\nint own[own_length];{body}}}"


def main() -> None:
    seed, count = int(sys.argv[1]), int(sys.argv[2])
    print('#include "random_indices.hpp"\nusing namespace random_indices;\nint main() {\ntester all;')
    for number in range(seed, seed + count):
        print(f'all.test("kernel {number}", {Kernel(number).source()});')
    print("return all.finish();\n}")


if __name__ == "__main__":
    main()

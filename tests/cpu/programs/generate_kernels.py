"""Prints a program of random kernels, free of races and of undefined behaviour: generate_kernels.py SEED COUNT

Each kernel is a template that differential.hpp runs both on the device and, as plain C++, on the host.
"""

import random
import sys
from dataclasses import dataclass, replace

VARIABLES = ["a", "b", "c", "d"]
EVERY_LANE = "~0U"


@dataclass(frozen=True)
class Place:
    """What is known of the work-items that reach a statement."""

    depth: int = 0
    whole_group: bool = True  # all of the group that have not returned
    lanes: str | None = EVERY_LANE  # a mask of the sub-group's lanes that do, if there is one
    counters: tuple[str, ...] = ()  # of the enclosing loops, as far as they are the same in the whole group
    may_leave_loop: bool = False

    def inside(self, **changes):
        return replace(self, depth=self.depth + 1, **changes)

    def divergent(self, **changes):
        return self.inside(**{"whole_group": False, "lanes": None, **changes})


class Kernel:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.has_barriers = self.chance(0.35)
        self.has_collectives = self.chance(0.35)
        self.has_returns = self.chance(0.4)

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        """One of the choices. One that is a function is called, so only the chosen one is built."""
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def constant(self):
        return f"{self.pick(1, 2, 3, 5, 7, 15, 16, 31, 32, 33, 64, 100, 720, 722, 65520, 2**31 - 20, 2**32 - 20)}U"

    def uniform(self, place):
        return self.pick(self.constant, "m.seed", "(m.seed >> 28)", "group", "size", *place.counters)

    def strided(self, place, depth=3):
        """An expression that is often a multiple of the id plus something uniform, or nearly so."""
        if depth == 0 or self.chance(0.2):
            return self.pick("id", "id", "local", "it.local_id(0)", "it.lane()", "s")
        inner = self.strided(place, depth - 1)
        uniform = self.uniform(place)
        small = self.pick(1, 2, 3, 4, 5)
        return self.pick(
            f"({inner} + {uniform})",
            f"({uniform} - {inner})",
            f"({inner} * {small}U)",
            f"({inner} << {small})",
            f"({inner} >> {small})",
            f"({inner} & {self.pick('31U', '63U', '~31U', '~15U', '124U', '1023U', '~1U')})",
            f"({inner} {self.pick('/', '%')} {self.pick(self.constant, 'size', '(m.seed % 200 + 1)')})",
            f"u32(int({inner}) {self.pick('/', '%')} {self.pick(32, 100, -7, 'int(size)')})",
            f"u32((i64(int({inner})) + 77) >> {self.pick(0, 5, 20)})",
            f"u32((u64({inner}) + m.seed) {self.pick('/', '%')} {self.pick('720', '1001', '(u64(size) << 3)')})",
            f"u32(short({inner}))",
            f"u32(int({inner} & 0xffff) * {small} - int({uniform} & 0xfff))",
            f"std::{self.pick('min', 'max')}<u32>({inner}, {uniform})",
            lambda: f"({self.condition(place, 0)} ? {inner} : {uniform})",
            lambda: f"({inner} + {self.strided(place, depth - 1)})",
        )

    def index(self, place):
        """An index into the inputs, which reach `reach` elements to each side."""
        offset = self.pick("1", "-3", "int(size)", "int(group) * 5", *(f"int({each})" for each in place.counters))
        return self.pick(
            lambda: f"{self.strided(place)} % reach",
            lambda: f"short({self.strided(place)})",
            lambda: f"{self.value(place, 1)} & 1023",
            f"int(id) * {self.pick(1, 1, 2, 3, 4, -1, 9)} + {offset}",
            f"{offset} + int(local)",
            f"int(it.local_id(1)) * 100 + int(it.local_id(0)) + {offset}",
            "int(u32(id + 0x7ffffff0U + size)) % int(reach)",
        )

    def value(self, place, depth=2):
        if depth == 0 or self.chance(0.15):
            return self.pick(*VARIABLES, *VARIABLES, lambda: self.strided(place, 1), lambda: self.uniform(place))
        left, right = self.value(place, depth - 1), self.value(place, depth - 1)
        return self.pick(
            f"({left} {self.pick('+', '-', '*', '^', '|', '&')} {right})",
            f"({left} {self.pick('+', '^')} {right})",
            f"({left} {self.pick('<<', '>>')} ({right} & 31))",
            f"({left} {self.pick('/', '%')} (({right} >> {self.pick(0, 20)}) | 1))",
            f"u32(int({left}) {self.pick('/', '%')} (int({right} & ~3U) | 2))",
            f"u32((u64({left}) * {right}) {self.pick('/ 1000003', '>> 17', '% (u64(a) + 1)')})",
            f"u32(__builtin_popcount({left}))",
            f"bits(__builtin_fmaf(real({left}), real({right}), 0.1F) / (1.5F + __builtin_sqrtf(real({right}))))",
            f"u32(__builtin_{self.pick('floor', 'round', 'rint')}(double({left} >> 3) * 0.37 + double({right} & 255)))",
            lambda: self.strided(place),
            lambda: f"u32(m.{self.pick('bytes', 'halves', 'words', 'longs')}[{self.index(place)}])",
            lambda: f"m.words[{self.index(place)}]",
            f"own[{self.pick(left, lambda: self.uniform(place))} % 8]",
        )

    def condition(self, place, depth=1):
        relation = self.pick("<", "<=", ">", ">=", "==", "!=")
        return self.pick(
            lambda: f"({self.value(place, depth)} & {self.pick(1, 3, 7, 63)}) {self.pick('==', '!=')} 0",
            lambda: f"{self.strided(place, depth)} {relation} {self.pick(31, 32, 40, 63, 'size / 2', 'size * 2')}",
            lambda: f"int({self.value(place, depth)}) {relation} int({self.value(place, depth)})",
        )

    def block(self, place):
        count = self.random.randint(3, 7) if place.depth == 0 else self.random.randint(1, 3)
        return "{\n" + "\n".join(self.statement(place) for _ in range(count)) + "\n}"

    def statement(self, place):
        choices = [self.assignment, self.assignment, self.write, self.random.choice([self.record, self.walk])]
        if place.depth < 3:
            choices += [self.branch, self.loop]
        if self.has_returns or place.may_leave_loop:
            choices.append(self.jump)
        if self.has_barriers and place.whole_group:
            choices += [self.exchange] * 2
        if self.has_collectives and place.lanes:
            choices += [self.collective] * 2
        return self.random.choice(choices)(place)

    def assignment(self, place):
        if self.chance(0.2):
            return self.pick(lambda: f"s = {self.strided(place, 2)};", lambda: f"s += {self.uniform(place)};")
        return f"{self.pick(*VARIABLES)} {self.pick('=', '+=', '^=')} {self.value(place)};"

    def write(self, place):
        value = self.value(place, 1)
        return self.pick(
            f"m.rows[{self.pick(0, 1, 2)} * m.items + id] += {value};",
            f"m.rows[4 * m.items - 1 - id] ^= {value};",
            f"m.triples[int(id) * 3 + {self.pick(0, 1, 2, 'a % 3')}] = {value};",
            f"m.flags[id] = u8({value});",
            f"if (local == (m.seed >> 8) % size) m.leaders[group] += {value};",
            f"own[{self.pick('b', lambda: self.uniform(place))} % 8] = {value};",
            f"it.add(&m.sums[{self.pick('0', 'c % 16', 'group % 16')}], {value});",
        )

    def record(self, place):
        """Accesses of neighbouring fields."""
        target = self.pick(*VARIABLES)
        if self.chance(0.3):
            fields = self.random.sample(range(3), self.pick(2, 3, 3))
            return " ".join(f"m.triples[int(id) * 3 + {n}] = {self.pick(*VARIABLES)} + {n};" for n in fields)
        size, array = self.pick(2, 3, 4, 4, 8), self.pick("bytes", "halves", "words", "words", "longs")
        which = self.pick("id", "id + 5", "(id - 1) & 2047", "id % 50", f"{self.pick(*VARIABLES)} % 1000")
        fields = self.random.sample(range(size), self.pick(size, size, 2))
        terms = " ^ ".join(f"u32(m.{array}[u64({which}) * {size} + {n}]) * {2 * n + 1}U" for n in fields)
        return f"{target} += {terms};"

    def walk(self, place):
        """A loop along the work-item's own row, whose sum may be in memory that it reads."""
        i = self.name("i")
        total = self.pick("a", "m.rows[id]", "m.triples[id * 3 + 1]")
        if self.chance(0.25):
            return f"for (u32 {i} = 0; {i} < m.seed % 4; ++{i}) {total} += m.triples[id * 3 + {i}] >> 1;"
        row = self.pick("int(id) * 67", "id * (m.seed % 50)", "b % 999", "i64(id) * -40")
        term = self.pick(
            f"u32(m.{self.pick('words', 'longs')}[{row} + {i}]) >> {i} % 4",
            lambda: f"({self.condition(place, 0)} ? m.words[{self.index(place)}] : {i})",
        )
        return f"for ({self.pick('int', 'u32', 'i64')} {i} = 0; {i} < int(m.seed % 29); ++{i}) {total} += {term};"

    def branch(self, place):
        kind = self.random.random()
        if kind < 0.25:
            condition, inner = f"({self.uniform(place)} + group) % 3 != 0", place.inside()
        elif kind < 0.45 and place.lanes == EVERY_LANE:
            condition, inner = f"local / 32 {self.pick('== 0', '% 2 == 1')}", place.inside(whole_group=False)
        elif kind < 0.6 and place.lanes and self.has_collectives:
            mask = self.name("mask")
            inner = place.divergent(lanes=mask, may_leave_loop=False)
            vote = f"const u32 {mask} = it.ballot({place.lanes}, {self.condition(place)});"
            return f"{vote}\nif ({mask} >> it.lane() & 1) {self.block(inner)}"
        elif kind < 0.7:
            cases = (f"case {n}: {self.block(place.divergent())} {self.pick('break;', '')}" for n in (0, 1, 3))
            return f"switch ({self.value(place, 1)} % 5) {{\n" + "\n".join(cases) + "\n}"
        else:
            condition, inner = self.condition(place), place.divergent()
        return f"if ({condition}) {self.block(inner)}" + (f" else {self.block(inner)}" if self.chance(0.5) else "")

    def loop(self, place):
        i = self.name("i")
        if self.chance(0.5):
            leaves = self.chance(0.4)
            inner = place.divergent() if leaves else place.inside()
            inner = replace(inner, counters=(*place.counters, i), may_leave_loop=leaves)
            return f"for (u32 {i} = 0; {i} < {self.pick('3', 'm.seed % 5', 'group % 4')}; ++{i}) {self.block(inner)}"
        body = self.block(place.divergent(may_leave_loop=True))
        header = self.pick(
            lambda: f"u32 {i} = {self.value(place, 1)} % 6; {i} > 0; --{i}",
            f"int {i} = int(local); {i} < 150; {i} += int(size) + 32",
        )
        return f"for ({header}) {{\na += m.words[{i}];\n{body}\n}}"

    def jump(self, place):
        jumps = ["break;", "continue;"] * 2 if place.may_leave_loop else []
        jumps += ["return;", "{ m.flags[id] ^= u8(a); return; }", "goto done;"] if self.has_returns else []
        return f"if ({self.condition(place)} && {self.condition(place, 0)}) {self.pick(*jumps)}"

    def exchange(self, place):
        source = self.pick(lambda: self.strided(place, 2), lambda: self.uniform(place), "a")
        write = self.pick(f"tile[local] = {self.value(place, 1)};", "it.add(&tile[b % size], c);")
        return f"{write}\nit.barrier();\n{self.pick(*VARIABLES)} += tile[{source} % size];\nit.barrier();"

    def collective(self, place):
        target = self.pick(*VARIABLES)
        if self.chance(0.3):
            return f"{target} ^= it.ballot({place.lanes}, {self.condition(place)});"
        source = self.pick("it.lane() ^ 4", "it.lane() + 1", "3", "b", lambda: self.uniform(place))
        return f"{target} += read_lane(it, {place.lanes}, {self.value(place, 1)}, {source});"

    def text(self, name):
        start = "tile[local] = id;\nit.barrier();\n" if self.has_barriers else ""
        return f"""
struct {name} {{
template <class Item> static void run(Item it, const memory &m, u32 *tile) {{
const u32 local = local_number(it), size = group_size(it), group = group_number(it), id = group * size + local;
u32 a = m.words[id], b = id * 2654435761U, c = m.seed, d = 0, s = id, own[8] = {{1, 2, 3}};
{start}{self.block(Place())}
done:
m.rows[id] += a + 3 * b + 5 * c + 7 * d + 11 * s + own[1];
}}
}};"""


def main():
    seed, count = int(sys.argv[1]), int(sys.argv[2])
    names = [f"kernel_{seed + n}" for n in range(count)]
    print('#include "differential.hpp"')
    for n, name in enumerate(names):
        print(Kernel(seed + n).text(name))
    print("int main() {\ncomparison both;")
    for name in names:
        print(f'both.compare<{name}>("{name}");')
    print("return both.report();\n}")


main()

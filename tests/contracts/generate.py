"""Writes random kernels, each with a clause about what running it on one input gives.

usage: generate.py SEED COUNT. The clause of a kernel called false_N denies that result, so it must not be proved. That
of true_N states it, so it must not be violated. The input stands inside the clause, so the proof is about any input.
"""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

ITEMS = 4
SLICE = 64  # elements of each array for one group


def word(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


@dataclass
class Item:
    """A work-item. Expressions are written so that C and Python read them alike."""

    names: dict[str, int]
    arrays: dict[str, list[int]]
    seen: list[tuple[str, int, int, int]] = field(default_factory=list)

    def value(self, text: str) -> int:
        return word(eval(text, {**self.arrays}, {**self.names}))


Run = Callable[[Item], Iterator[None]]  # yields at each barrier
Code = tuple[str, Run]


def sequence(parts: list[Code]) -> Code:
    def run(item: Item) -> Iterator[None]:
        for _, part in parts:
            yield from part(item)

    return "\n".join(text for text, _ in parts), run


def barrier() -> Code:
    def run(_: Item) -> Iterator[None]:
        yield

    return "barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);", run


class Generator:
    def __init__(self, source: random.Random) -> None:
        self.pick = source.choice
        self.chance = source.random
        self.counters: list[str] = []
        self.loops = 0
        self.owners: dict[str, str | None] = {}

    def index(self, array: str, writes: bool) -> str:
        """In a phase, a work-item keeps to its column of an array, unless nobody writes that array."""
        column = self.owners[array] or self.pick(["t", "(t + 1) % 4", "3 - t", "0"])
        row = self.pick(["0", "0", "1", *self.counters, *(f"{k} + 1" for k in self.counters)])
        if not writes and self.chance() < 0.1:
            row = "v & 1"
        return f"{'' if array == 's' else f'g * {SLICE} + '}({row}) * 4 + ({column})"

    def value(self, depth: int = 0) -> str:
        if depth < 2 and self.chance() < 0.5:
            return f"({self.value(depth + 1)} {self.pick('+-+*')} {self.value(depth + 1)})"
        array = self.pick("abs")
        return self.pick([f"{array}[{self.index(array, False)}]"] * 4 + ["t", "g", "v", "n", "3", *self.counters])

    def assignment(self) -> Code:
        array = self.pick([name for name, column in self.owners.items() if column] * 2 + ["v"])
        index, value = self.index(array, True) if array != "v" else "", self.value()
        how = self.pick(["word"] * 6 + ["byte", "atomic"]) if index else "word"

        def run(item: Item) -> Iterator[None]:
            new = item.value(value)
            if not index:
                item.names["v"] = new
                return
            old = item.arrays[array][item.value(index)]
            new = {"word": new, "byte": old & ~0xFF00 | (new & 0xFF) << 8, "atomic": old + new}[how]
            item.arrays[array][item.value(index)] = word(new)
            yield from ()

        place = f"{array}[{index}]" if index else "v"
        space = "local" if array == "s" else "global"
        forms = {"word": "{} = {};", "byte": f"(({space} char *)&{{}})[1] = {{}};", "atomic": "atomic_add(&{}, {});"}
        return forms[how].format(place, value), run

    def test(self) -> str:
        return self.pick(
            ["t < 2", "t == 1", "g == 0", "t < n", "v > 9", "n > 1", *(f"{k} == t" for k in self.counters)]
        )

    def branch(self, depth: int) -> Code:
        test, (yes, run_yes), (no, run_no) = self.test(), self.statement(depth + 1), self.statement(depth + 1)

        def run(item: Item) -> Iterator[None]:
            yield from (run_yes if item.value(test) else run_no)(item)

        return f"if ({test}) {{ {yes} }} else {{ {no} }}", run

    def loop(self, limits: list[str], exits: bool, make_body: Callable[[], Code]) -> Code:
        self.loops += 1
        counter, limit, step = f"k{self.loops}", self.pick(limits), self.pick([1, 1, 2])
        self.counters.append(counter)
        (text, body), leaves = make_body(), self.test() if exits and self.chance() < 0.3 else "0"
        self.counters.pop()

        def run(item: Item) -> Iterator[None]:
            for count in range(0, item.value(limit), step):
                item.names[counter] = count
                item.seen.append((counter, count, item.names["g"] * ITEMS + item.names["t"], item.names["v"]))
                yield from body(item)
                if item.value(leaves):
                    break

        head = f"@{counter}@ for (int {counter} = 0; {counter} < {limit}; {counter} += {step})"
        return f"{head} {{\n{text}\nif ({leaves}) break;\n}}", run

    def statement(self, depth: int = 0) -> Code:
        kind = self.chance() if depth < 2 else 1
        if kind < 0.15:
            return self.branch(depth)
        if kind < 0.4:
            return self.loop(["n", "n", "t", "2", "n + t"], True, lambda: self.statements(depth + 1))
        return self.assignment()

    def statements(self, depth: int) -> Code:
        return sequence([self.statement(depth) for _ in range(self.pick([1, 1, 2]))])

    def phase(self) -> Code:
        self.owners = {array: self.pick(["t", "(t + 1) % 4", "3 - t", None]) for array in "abs"}
        return sequence([self.statements(0), barrier()])

    def kernel(self) -> Code:
        def repeated() -> Code:
            return self.loop(["n", "n + g"], False, lambda: sequence([self.phase() for _ in range(self.pick([1, 2]))]))

        return sequence([repeated() if self.chance() < 0.3 else self.phase() for _ in range(self.pick([1, 2, 2]))])


def launch(run: Run, groups: int, n: int) -> tuple[dict[str, list[int]], list[Item]]:
    arrays = {"a": [3 * i + 1 for i in range(groups * SLICE)], "b": [50 - i for i in range(groups * SLICE)]}
    items = []
    for group in range(groups):
        shared = {**arrays, "s": list(range(SLICE))}
        own = [Item({"t": t, "g": group, "n": n, "v": 1}, shared) for t in range(ITEMS)]
        for _ in zip(*(run(each) for each in own), strict=True):
            pass
        items += own
    return arrays, items


def write_kernel(number: int, source: random.Random) -> None:
    (text, run), groups, n = Generator(source).kernel(), source.choice([1, 2]), source.choice([0, 1, 2, 3, 3, 4])
    before, _ = launch(sequence([])[1], groups, n)
    after, items = launch(run, groups, n)
    elements = [(name, i) for name in "ab" for i in range(groups * SLICE)]
    changed = [(name, i) for name, i in elements if before[name][i] != after[name][i]]
    name, index = source.choice(changed if changed and source.random() < 0.8 else [e for e in elements if e[1] < 12])
    is_true = source.random() < 0.25
    sign, given = "==" if is_true else "!=", f"n == {n} && get_num_groups(0) == {groups}"
    clause = f"kernel_ensures {given} ==> {name}[{index}] {sign} {after[name][index]};"
    seen = [each for item in items for each in item.seen]
    if seen and source.random() < 0.25:
        counter, count, who, value = source.choice(seen)
        invariant = f"{given} && \\gtid == {who} && {counter} == {count} ==> v {sign} {value}"
        # An inner loop passes the same count several times, with other values.
        if not is_true or sum(each[:3] == (counter, count, who) for each in seen) == 1:
            text, clause = text.replace(f"@{counter}@", f"/*$ loop_invariant {invariant}; $*/"), ""
    text = "".join(text.split("@")[::2]).replace("$", "@")
    print(f"""/*@ requires get_local_size(0) == {ITEMS} && 0 <= n && n <= 8 && get_num_groups(0) <= 8;
    requires (\\forall int i = 0 .. 512; a[i] == 3 * i + 1 && b[i] == 50 - i); {clause} @*/
kernel void {"true" if is_true else "false"}_{number}(global int *a, global int *b, int n) {{
local int s[{SLICE}];
int t = get_local_id(0), g = get_group_id(0), v = 1;
for (int i = t; i < {SLICE}; i += {ITEMS}) s[i] = i;
{barrier()[0]}
{text}
}}""")


if __name__ == "__main__":
    for each in range(int(sys.argv[2])):
        write_kernel(each, random.Random(int(sys.argv[1]) * 100_000 + each))

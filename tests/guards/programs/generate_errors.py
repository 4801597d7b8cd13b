#!/usr/bin/env python3
"""generate_errors.py SEED COUNT prints a program for seeded_errors.hpp with COUNT memory errors, each on its own line."""

import random
import sys

# Each statement is right while `e` is 0. `i` is the work-item, `l` its place in its group, and `p` any of the arrays.
IN_KERNELS = {
    "write past the end": "{p}[i + e] = i;",
    "read past the end": "sum += {p}[i + e];",
    "write before the start": "{p}[i - e] = i;",
    "read before the start": "sum += {p}[i - e];",
    "reversed index": "sum += {p}[n - 1 + e - i];",
    "loop bound": "for (int k = 0; k < n + e; ++k) sum += {p}[k];",
    "strided loop": "for (int k = l; k < n + e; k += group_size) {p}[k] = k;",
    "endless loop": "for (unsigned k = n - 1; e != 0 || k > 0; --k) sum += {p}[k];",
    "search without an end": "for (int k = 0; d.keys[k] != -e; ++k) ++sum;",
    "walking pointer": "for (const int *at = {p}; at != {p} + n + e; ++at) sum += *at;",
    "row length": "sum += {p}[i / group_size * (group_size + e) + l];",
    "gather": "sum += {p}[d.keys[i] + e];",
    "scatter": "{p}[d.keys[i] - e] = i;",
    "wrapping index": "sum += {p}[static_cast<unsigned>(i) - e];",
    "narrowed index": "sum += {p}[static_cast<short>(i + (e != 0 ? 40000 : 0))];",
    "far index": "{p}[i + (static_cast<long>(e) << 32)] = i;",
    "index from a float": "sum += {p}[static_cast<int>(i * (1.0F + e))];",
    "interior pointer, backwards": "sum += d.middle[i - n / 2 - e];",
    "interior pointer, forwards": "d.middle[i / 2 + e] = i;",
    "chosen pointer": "sum += (i % 2 == 0 ? d.a : d.middle)[i / 2 + e];",
    "array of pointers": "{{ int *all[] = {{d.a, d.b, d.keys}}; sum += all[i % 3][i + e]; }}",
    "pointer through an integer": "*reinterpret_cast<int *>(reinterpret_cast<std::uintptr_t>({p}) + 4 * (i + e)) = i;",
    "wider element": "sum += reinterpret_cast<long *>({p})[i / 2 + e];",
    "single byte": "reinterpret_cast<char *>({p})[4 * i + 3 + e] = 1;",
    "member": "sum += d.points[i + e].y;",
    "struct copy": "d.points[i + e] = d.points[i];",
    "atomic add": "atomic({p}[i + e]).fetch_add(1);",
    "atomic exchange": "{{ int old = 0; atomic({p}[i - e]).compare_exchange_strong(old, 1); }}",
    "memcpy source": "if (i == 0) __builtin_memcpy(d.points, {p}, 4 * n + e);",
    "memcpy target": "if (i == 0) __builtin_memcpy({p}, d.points, 4 * n + e);",
    "memset": "if (i == 0) __builtin_memset({p}, 0, 4 * n + e);",
    "USMBuffer": "d.half.ptr[i / 2 + e] = i;",
    "null pointer": "sum += d.nothing[i];",
    "read after free": "sum += d.gone[i];",
    "write after free": "d.gone[d.keys[i]] = i;",
    "local write": "tile[l + e] = i;",
    "local read": "tile[l] = i; sycl::group_barrier(item.get_group()); sum += tile[l - e];",
    "before a barrier": "tile[l] = {p}[i + e]; sycl::group_barrier(item.get_group()); sum += tile[l / 2];",
    "before a collective": "sum += sycl::reduce_over_group(item.get_group(), {p}[i + e], sycl::plus<>());",
    "private write": "{{ int own[{k}] = {{}}; own[i % {k} + e] = i; sum += own[l % {k}]; }}",
    "private read": "{{ int own[{k}] = {{i}}; for (int k = 0; k < {k} + e; ++k) sum += own[k]; }}",
    "constant table": "sum += table[i % 16 + e];",
    "accessor": "row[i + e] = i;",
    "accessor, backwards": "row[i - e] = i;",
    "accessor of rows": "grid[i / group_size + e][l] = i;",
}

ON_THE_HOST = {
    "copy from too little": "q.memcpy(d.points, {p}, 4 * d.n + d.e);",
    "copy to too little": "q.memcpy({p}, d.points, 4 * d.n + d.e);",
    "copy from the middle": "q.copy(d.middle, d.b, d.n / 2 + d.e);",
    "fill": "q.fill({p}, 7, d.n + d.e);",
    "memset of the host": "q.memset({p} + d.e, 0, 4 * d.n);",
    "copy after free": "q.copy(d.gone, {p}, d.n);",
    "fill after free": "q.fill(d.gone, 1, d.n);",
    "double free": "if (d.e != 0) sycl::free(d.gone, q);",
    "free of the middle": "if (d.e != 0) sycl::free(d.middle, q);",
}

CASES_IN_A_KERNEL = 6


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = ['#include "seeded_errors.hpp"', "using namespace seeded;", "int main() {", "tester all;"]
        self.lines.append("sycl::queue &q = all.queue;")

    def add_cases(self, kinds: list[str], code: str) -> list[str]:
        """Adds a line for each kind, and returns the statements that test them."""
        tests = []
        for which, kind in enumerate(kinds):
            template = IN_KERNELS.get(kind) or ON_THE_HOST[kind]
            text = template.format(p=self.random.choice(["d.a", "d.b"]), k=self.random.randrange(2, 20))
            self.lines.append(f"if (d.which == {which}) {{ {text} }}")
            n, error = 32 * self.random.randrange(1, 40), self.random.choice([1, 1, 1, 2, 5, 30])
            tests.append(f'all.test("{kind}", {len(self.lines)}, {n}, {which}, {error}, {code});')
        return tests

    def add_kernel(self, kinds: list[str]) -> None:
        self.lines.append("{ const auto kernel = [](data d, sycl::nd_item<1> item, auto tile, auto row, auto grid) {")
        self.lines.append(
            "const int i = item.get_global_id(0), l = item.get_local_id(0), n = d.n, e = d.e; int sum = 0;"
        )
        tests = self.add_cases(kinds, "[&](const data &d) { launch(q, d, kernel); }")
        self.lines += ["if (sum == 123456789) d.points[0].x = sum; };", *tests, "}"]

    def add_host_code(self, kinds: list[str]) -> None:
        self.lines.append("{ const auto code = [&](const data &d) {")
        tests = self.add_cases(kinds, "code")
        self.lines += ["};", *tests, "}"]


def main() -> None:
    program, count = Program(int(sys.argv[1])), int(sys.argv[2])
    every_kind = [*IN_KERNELS, *ON_THE_HOST]
    kinds = [every_kind[number % len(every_kind)] for number in range(count)]
    program.random.shuffle(kinds)
    in_kernels = [kind for kind in kinds if kind in IN_KERNELS]
    for first in range(0, len(in_kernels), CASES_IN_A_KERNEL):
        program.add_kernel(in_kernels[first : first + CASES_IN_A_KERNEL])
    program.add_host_code([kind for kind in kinds if kind in ON_THE_HOST])
    print("\n".join([*program.lines, "return all.finish();", "}"]))


if __name__ == "__main__":
    main()

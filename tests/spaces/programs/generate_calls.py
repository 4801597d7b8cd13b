"""Prints a SYCL program with a deep call graph: generate_calls.py SHAPE DEPTH

In a `chain` each function calls the next once. In `branches` it calls it from two branches, with its pointers the other
way round in one. In `diamonds` it calls it twice, through two other functions.
"""

import sys


def level(shape, number):
    def function(name, result):
        return f"int *{name}{number}(int *a, int *b, int n) {{ *b += n % 3; return {result}; }}"

    straight, crossed = f"f{number - 1}(a, b, n + 1)", f"f{number - 1}(b, a, n / 2)"
    if shape == "diamonds":
        both = f"least(left{number}(a, b, n), a, right{number}(a, b, n))"
        return "\n".join([function("left", straight), function("right", crossed), function("f", both)])
    return function("f", straight if shape == "chain" else f"n % 2 ? {straight} : {crossed}")


def main():
    shape, depth = sys.argv[1], int(sys.argv[2])
    print("#include <sycl/sycl.hpp>")
    print("int *least(int *x, int *a, int *y) { return x == a ? y : x; }")
    print("int *f0(int *a, int *b, int) { *b += 1; return a; }")
    for number in range(1, depth + 1):
        print(level(shape, number))
    print(f"""void run(int *out, int n) {{
  int own = 0;
  *f{depth}(out, &own, n) += 1000;
  *out += 3 * own;
}}
int main(int n, char **) {{
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue), expected = *out = 0;
  queue.single_task([=] {{ run(out, n); }}).wait();
  run(&expected, n);
  return *out != expected;
}}""")


if __name__ == "__main__":
    main()

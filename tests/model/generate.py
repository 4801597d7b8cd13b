"""generate.py SEED COUNT: prints MATLAB functions that fill an array, many of them with a gap or an early read."""

import random
import sys


def nearly(right: str, *wrong: str) -> str:
    return right if random.random() < 0.85 else random.choice(wrong)


def span(length: str) -> str:
    whole = random.choice([f"1:{length}", f"1:{length}", f"{length}:-1:1"])
    return nearly(whole, f"2:{length}", f"1:{length}-1", f"1:2:{length}", f"1:{length}+1", "1:2", "1:size(u, 2)")


def write(target: str) -> str:
    line = f"{target} = {nearly('5', f'{target} + 1', 'A(1)', 'sum(A(:))', 'A(end)', 'numel(A)', '[]')};"
    return nearly(
        random.choice([line, line, f"if H > 2, {line} else, {target} = 6; end", f"{line} y = y + sum({target}(:));"]),
        f"if H > 2, {line} end",
        f"if W == 3, continue; end; {line}",
        f"{line} if W == 3, break; end",
        f"if H == 3, return; end; {line}",
        f"switch H, case 3, {line} case 4, {line} end",
        f"W = W - 1; {line}",
        f"i = 1; {line}",
    )


def loop(counter: str, length: str, body: str) -> str:
    return f"for {counter} = {span(length)}\n{body}\nend"


def nest(body: str) -> str:
    rows, columns = ("i", "H"), ("j", "W")
    outer, inner = random.choice([(rows, columns), (columns, rows)])
    return loop(*outer, loop(*inner, body))


def border() -> str:
    inside = f"for i = 2:H-1, for j = {nearly('2:W-1', '3:W-1', '2:i')}, A(i, j) = 1; end, end"
    parts = [inside, "A(1, :) = 2;", "A(end, :) = 3;", "A(:, 1) = 4;", "A(:, W) = 5;"]
    random.shuffle(parts)
    return "\n".join(nearly(part, "", "A(2, :) = 1;") for part in parts)


def filling() -> str:
    return random.choice(
        [
            lambda: nest(write(nearly("A(i, j)", "A(j, i)", "A(i, i)", "A(i, 1)", "A(i)"))),
            lambda: nest(write(nearly("A(i + (j - 1) * H)", "A(i + (j - 1) * W)", "A(i + j - 1)", "A(i * j)"))),
            lambda: loop("i", "H", write(nearly("A(i, :)", "A(:, i)", "A(i, 2:end)", "A(H + 1 - i, 1:W)"))),
            lambda: loop("i", nearly("numel(A)", "H", "numel(u)", "H * H"), write("A(i)")),
            lambda: loop("i", "size(A, 1)", loop("j", "size(A, 2)", write("A(i, j)"))),
            lambda: loop("k", nearly("2", "0", "H - 2"), write(nearly("A(:)", "A(:, :)", "A(:, :, 1)", "A(1:end-1)"))),
            lambda: "h = floor(H / 2);\nA(1:h, :) = 1;\n" + nearly("A(h+1:H, :) = 2;", "A(h+2:H, :) = 2;"),
            border,
        ]
    )()


def function(name: str) -> str:
    sizes = random.choice(["[H, W] = size(u);", "H = size(u, 1); W = size(u, 2);", "H = 3; W = 4;"])
    made = random.choice(["H, W", "H, W", "[H W]", nearly("size(u)", "H", "H, W, 2", "W, H")])
    before = nearly("", "A(H + 1, 1) = 1;", "g = @() A; y = g();", "u(H + 1, 1) = 1;", "B = A; y = B;", "H = H - 1;")
    lines = [sizes, "y = 0;", f"A = zeros({made});", before, filling(), "y = {y, A};"]
    return f"function y = {name}(u)\n" + "\n".join(lines) + "\nend\n"


def main() -> None:
    random.seed(int(sys.argv[1]))
    names = [f"f{number + 1}" for number in range(int(sys.argv[2]))]
    print("function all = generated\nall = {" + ", ".join("@" + name for name in names) + "};\nend\n")
    print("\n".join(function(name) for name in names))


if __name__ == "__main__":
    main()

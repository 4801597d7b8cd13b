"""Turns a CUDA file with contracts into a C++ program that runs it on random inputs and evaluates the contracts.

It shares nothing with the verifier, and knows only what the examples use.
"""

import re
from dataclasses import dataclass

COMMENT = re.compile(r"/\*@(.*?)@\*/|//@([^\n]*)", re.DOTALL)
FUNCTION = re.compile(r"(__global__ )?void (\w+)\(([^)]*)\) \{")
LAUNCH = re.compile(r"(\w+)<<<([^,]*),([^,]*),[^,]*,([^>]*)>>>\((.*)\);")


def split(text: str, separator: str) -> list[str]:
    """The parts between the separators that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for index, letter in enumerate(text):
        depth += (letter in "([") - (letter in ")]")
        if depth == 0 and index >= start and text.startswith(separator, index):
            parts.append(text[start:index])
            start = index + len(separator)
    return [*parts, text[start:]]


def as_code(clause: str) -> str:
    first, *rest = split(clause.strip(), "==>")
    if rest:
        return f"(!({as_code(first)}) || ({as_code('==>'.join(rest))}))"
    start = first.find("(\\forall")
    if start < 0:
        return first.replace("\\gtid", "run::gtid()").replace("\\old", "run::old")
    inside = split(first[start + 1 :] + ";;", ";;")[0]
    end = next(i for i in range(len(inside) + 1) if inside[: i + 1].count(")") > inside[: i + 1].count("("))
    bindings, *parts = split(inside[len("\\forall") : end].strip().removeprefix("int "), ";")
    code = as_code("==>".join(parts))
    for binding in reversed(split(bindings, ",")):
        name, _, ends = binding.partition("=")
        low, high = split(ends or "-3 .. 2100", "..")
        code = f"run::for_all({low}, {high}, [&](int {name}) {{ return {code}; }})"
    return as_code(first[:start]) + code + as_code(inside[end + 1 :])


@dataclass
class Function:
    name: str
    is_kernel: bool
    parameters: list[str]
    clauses: list[tuple[str, str]]

    def names(self) -> str:
        return ", ".join(re.split(r"[ *]", each)[-1] for each in self.parameters)

    def holds(self, keyword: str) -> str:
        """A condition on `grid`, `block` and the parameters."""
        tests = ["true"]
        for word, text in self.clauses:
            if word.endswith(keyword):
                geometry = "grid, block" if re.search(r"gtid|Idx", text) else "1, 1"
                setting = "gridDim = grid, blockDim = block"
                tests.append(f"run::in_each_item({geometry}, [&] {{ return {setting}, {as_code(text)}; }})")
        return " && ".join(tests)

    def checked(self) -> str:
        call = f"{self.name}({self.names()});"
        if self.is_kernel:
            call = f"run::kernel(grid, block, [&] {{ {call} }});"
        return f"""
void checked_{self.name}(dim3 grid, dim3 block, {", ".join(self.parameters)}) {{
  if (!run::is_launchable(grid, block))
    return;
  run::expect({self.holds("requires")});
  {call}
  run::expect({self.holds("ensures")});
}}
"""

    def trials(self, is_flat: bool) -> str:
        pointers = [each for each in self.parameters if "*" in each]
        buffers = [f"{each} = run::buffer<{each.removeprefix('const ').split()[0]}>(low, 20);" for each in pointers]
        sizes = [f"{each} = run::size_for(grid, block);" for each in self.parameters if each not in pointers]
        return f"""
int main() {{
  for (int round = 0; round < 16; ++round) {{
    const int low = run::pick({{-20, 0, 1}});
    {" ".join(buffers)}
    for (int attempt = 0; attempt < 20000; ++attempt) {{
      const dim3 grid(1 + rand() % 3, {"1" if is_flat else "1 + rand() % 3"});
      const dim3 block(run::pick({{1, 15, 16, 17, 64, 127, 128, 129, 255, 256, 257}}),
                       {"1" if is_flat else "run::pick({1, 15, 16, 17})"});
      {" ".join(sizes)}
      if (!run::is_launchable(grid, block) || !({self.holds("requires")}))
        continue;
      run::is_reversed = round % 2;
      run::stream_count = 0;
      checked_{self.name}(grid, block, {self.names()});
      break;
    }}
  }}
}}
"""


def clauses_of(comment: re.Match[str]) -> list[tuple[str, str]]:
    statements = [each.strip().partition(" ") for each in split(comment[1] or comment[2], ";") if each.strip()]
    return [(keyword, text) for keyword, _, text in statements]


def program_for(source: str) -> str:
    """Its last function is what is run. It ends with status 7 if that breaks a contract, or diverges at a barrier."""
    code, rest = "", source
    functions: list[Function] = []
    pending: list[tuple[str, str]] = []
    while found := min(filter(None, (COMMENT.search(rest), FUNCTION.search(rest))), key=re.Match.start, default=None):
        code, rest = code + rest[: found.start()], rest[found.end() :]
        if found.re is FUNCTION:
            code += functions[-1].checked() if functions else ""
            functions.append(
                Function(found[2], bool(found[1]), [each.strip() for each in found[3].split(",")], pending)
            )
            code, pending = code + found[0], []
            continue
        for keyword, text in clauses_of(found):
            if keyword == "pure":
                head, _, body = text.partition(") =")
                code += f"{head}) {{ return {as_code(body)}; }}"
            elif keyword == "assert":
                code += f"run::expect({as_code(text)});"
            elif keyword == "loop_invariant":
                rest = rest.replace(";", f"; run::expect({as_code(text)}),", 1)
            else:
                pending.append((keyword, text))
    code = LAUNCH.sub(r"\4->add([=] { checked_\1(\2, \3, \5); });", code + rest)
    is_flat = "Idx.y" not in COMMENT.sub("", source)
    return "#include <cuda_runtime.h>\n" + code + functions[-1].checked() + functions[-1].trials(is_flat)

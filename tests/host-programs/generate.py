"""A seeded generator of CUDA host programs: copies, host reads and writes, launches, loops and aliases.

Each program is well defined under CUDA's rules. It is written twice: as CUDA, and as sequential C++ that needs
nothing of Sheath, whose output is the reference.
"""

import random
import re

KERNELS = """
__global__ void fill(unsigned *out, unsigned k, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = k + i;
}
__global__ void scale(unsigned *out, const unsigned *in, unsigned k, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = in[i] * 3U + k;
}
__global__ void combine(unsigned *out, const unsigned *a, const unsigned *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (a[i] >> 1) + 5U * b[i];
}
__global__ void accumulate(unsigned *out, const unsigned *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += in[i] ^ 9U;
}
__global__ void pick(unsigned *out, const unsigned *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && (in[i] & 4U) != 0U) out[i] = in[i] + 1U;
}
__global__ void mirror(unsigned *out, const unsigned *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[n - 1 - i] + in[0];
}
__global__ void total(unsigned *out, const unsigned *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % 16 == 0) atomicAdd(&out[1], in[i]);
}
"""

HELPERS = """
static void check(cudaError_t status) {
  if (status != cudaSuccess) std::exit(9);
}
static unsigned digest(const unsigned *values, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum = sum * 31U + values[i];
  return sum;
}
static void upload(unsigned *to, const unsigned *from, int n) {
  check(cudaMemcpy(to, from, n * sizeof(unsigned), cudaMemcpyHostToDevice));
}
static void download(unsigned *to, const unsigned *from, int n) {
  check(cudaMemcpy(to, from, n * sizeof(unsigned), cudaMemcpyDeviceToHost));
}
"""

INCLUDES = "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n#include <vector>\n"

SEQUENTIAL_CUDA = """
#define __global__
enum cudaError_t { cudaSuccess };
enum { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
static struct { int x; } threadIdx, blockIdx, blockDim;
static cudaError_t cudaMalloc(unsigned **p, size_t n) { *p = (unsigned *)std::malloc(n); return cudaSuccess; }
static cudaError_t cudaFree(void *p) { std::free(p); return cudaSuccess; }
static cudaError_t cudaMemcpy(void *to, const void *from, size_t n, int) { std::memcpy(to, from, n); return cudaSuccess; }
static cudaError_t cudaMemset(void *to, int byte, size_t n) { std::memset(to, byte, n); return cudaSuccess; }
static cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
static void atomicAdd(unsigned *sum, unsigned value) { *sum += value; }
#define cudaMallocHost cudaMalloc
#define cudaFreeHost cudaFree
#define cudaMemcpyAsync cudaMemcpy
#define LAUNCH(groups, items) \\
  for (blockDim.x = items, blockIdx.x = 0; blockIdx.x < groups; blockIdx.x++) \\
    for (threadIdx.x = 0; threadIdx.x < items; threadIdx.x++)
"""


class Model:
    """One model with initialise, step and terminate functions, in a namespace of its own."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"model{seed}"
        self.n = self.random.choice([16, 100, 256, 1000, 70000])
        self.bytes = 4 * self.n
        # A tame model is mostly what code generators write, so that the rewrites find something to do.
        self.wildness = self.random.choice([0.0, 0.15, 0.5, 1.0])
        self.statics, self.initialise, self.terminate, self.prologue = [], [], [], []
        self.names = 0
        self.pinned = []
        self.hosts = ["input", "io.output"] + [self.host_object() for _ in range(self.random.randint(1, 3))]
        self.persistent = [self.persistent_buffer() for _ in range(self.random.randint(2, 6))]
        self.devices = list(self.persistent)
        self.latest = self.persistent[0]
        self.body = self.step_body()

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def wild(self, chance=1.0):
        return self.random.random() < chance * self.wildness

    def host_object(self):
        name, n = self.fresh("h"), self.n
        kind = self.random.choice(["global", "member", "stack", "heap", "vector", "pinned"])
        if kind == "global":
            self.statics.append(f"static unsigned {name}[{n}];")
        elif kind == "member":
            self.statics.append(f"static struct {{ unsigned before; unsigned data[{n}]; }} {name};")
            return f"{name}.data"
        elif kind == "stack":
            self.prologue.append(f"unsigned {name}[{n}] = {{1}};")
        elif kind == "vector":
            self.prologue.append(f"std::vector<unsigned> {name}({n}, 2U);")
            return f"{name}.data()"
        elif kind == "heap":
            self.statics.append(f"static unsigned *{name};")
            self.initialise.append(f"{name} = new unsigned[{n}]();")
            self.terminate.append(f"delete[] {name};")
        else:
            self.statics.append(f"static unsigned *{name};")
            self.initialise += [
                f"check(cudaMallocHost(&{name}, {self.bytes}));",
                f"std::memset({name}, 1, {self.bytes});",
            ]
            self.terminate.append(f"check(cudaFreeHost({name}));")
            self.pinned.append(name)
        return name

    def persistent_buffer(self):
        name = self.fresh("d")
        self.statics.append(f"static unsigned *{name};")
        self.initialise += [
            f"check(cudaMalloc(&{name}, {self.bytes}));",
            f"check(cudaMemset({name}, {self.names}, {self.bytes}));",
        ]
        self.terminate.append(f"check(cudaFree({name}));")
        return name

    def host(self):
        return self.random.choice(self.hosts)

    def source(self):
        return self.random.choice(self.devices) if self.wild() or self.latest not in self.devices else self.latest

    def target(self, avoid=None):
        self.latest = self.random.choice([name for name in self.devices if name != avoid])
        return self.latest

    def scalar(self):
        return self.random.choice(["7U", "11U", "step", "seen"] if self.wild(2) else ["7U", "11U"])

    def copy(self, to, source, direction):
        if self.wild(0.3):
            count = self.random.randint(1, self.n - 1)
            to, source = (f"{side} + {self.random.randint(0, self.n - count)}" for side in (to, source))
            return [f"check(cudaMemcpy({to}, {source}, {4 * count}, cudaMemcpy{direction}));"]
        if direction != "DeviceToDevice" and self.wild(0.3):
            return [f"{'upload' if direction == 'HostToDevice' else 'download'}({to}, {source}, {self.n});"]
        return [f"check(cudaMemcpy({to}, {source}, {self.bytes}, cudaMemcpy{direction}));"]

    def kernel(self, name, *arguments, whole=False):
        items = self.random.choice([32, 128]) if self.wild(0.3) else 64
        count = self.random.randint(2, self.n) if not whole and self.wild(0.2) else self.n
        return [f"{name}<<<{(self.n + items - 1) // items}, {items}>>>({', '.join(arguments)}, {count});"]

    def launch(self):
        source = self.source()
        name = self.random.choice(
            ["fill", "scale", "scale", "scale", "combine", "accumulate", "pick", "mirror", "total"]
        )
        others = {
            "fill": [self.scalar()],
            "scale": [source, self.scalar()],
            "combine": [source, self.random.choice(self.devices)],
        }
        in_place = name not in ("mirror", "total") and self.wild()
        return self.kernel(name, self.target(None if in_place else source), *others.get(name, [source]))

    def launches(self):
        return [line for _ in range(self.random.randint(1, 4)) for line in self.launch()]

    def read(self, host):
        if self.random.random() < 0.3:
            return [f"seen += {host}[{self.random.randrange(self.n)}];"]
        return [f"seen = seen * 3U + digest({host}, {self.n});"]

    def write(self, host):
        if self.wild(0.5):
            return [f"{host}[{self.random.randrange(self.n)}] += {self.scalar()};"]
        return [f"for (int i = 0; i < {self.n}; i++) {host}[i] = i * {self.scalar()};"]

    def send(self):
        host = self.host()
        return (self.write(host) if self.random.random() < 0.6 else []) + self.copy(self.target(), host, "HostToDevice")

    def send_constant(self):
        table = self.fresh("table")
        self.statics.append(f"static const unsigned {table}[4] = {{3, 1, {self.random.randrange(99)}, 1}};")
        return [f"check(cudaMemcpy({self.target()}, {table}, 16, cudaMemcpyHostToDevice));"]

    def fetch(self):
        host = self.host()
        between = self.launch() if self.wild() else []
        return self.copy(host, self.source(), "DeviceToHost") + between + self.read(host)

    def lazy_fetch(self):
        flag, host, device = self.fresh("outdated"), self.host(), self.source()
        lines = [
            f"bool {flag} = {self.random.choice(['true', 'true', 'step % 2 == 0'])};",
            "for (int k = 0; k < 3; k++) {",
        ]
        lines += [
            f"if ({flag}) {{",
            *self.copy(host, device, "DeviceToHost"),
            "}",
            f"{flag} = false;",
            *self.read(host),
        ]
        if self.random.random() < 0.5:
            lines += ["if (k == 0) {", *self.kernel("scale", device, device, "1U")]
            lines += ["}"] if self.wild() else [f"{flag} = true;", "}"]
        return [*lines, "}"]

    def asynchronous(self):
        if not self.pinned:
            return self.fetch()
        host = self.random.choice(self.pinned)
        lines = [f"check(cudaMemcpyAsync({self.target()}, {host}, {self.bytes}, cudaMemcpyHostToDevice));"]
        lines += self.launches()
        lines += [f"check(cudaMemcpyAsync({host}, {self.source()}, {self.bytes}, cudaMemcpyDeviceToHost));"]
        # A blocking copy waits too, so dropping one must leave its wait.
        other = self.copy("io.output", self.source(), "DeviceToHost")
        return lines + self.random.choice([["check(cudaDeviceSynchronize());"], other]) + self.read(host)

    def alias(self):
        name, on_host = self.fresh("p"), self.random.random() < 0.5
        first, second = self.random.sample(self.hosts if on_host else self.devices, 2)
        lines = [f"unsigned *{name} = {self.random.choice([first, f'step % 2 == 0 ? {first} : {second}'])};"]
        if on_host:
            return lines + self.random.choice([self.read, self.write])(name)
        return lines + self.kernel("scale", name, self.source(), self.scalar())

    def swap(self):
        spare, (first, second) = self.fresh("spare"), self.random.sample(self.persistent, 2)
        return [f"unsigned *{spare} = {first};", f"{first} = {second};", f"{second} = {spare};"]

    def temporary(self, depth):
        name, source = self.fresh("t"), self.source()
        lines = [f"unsigned *{name};", f"check(cudaMalloc(&{name}, {self.bytes}));"]
        upload = [f"check(cudaMemcpy({name}, {self.host()}, {self.bytes}, cudaMemcpyHostToDevice));"]
        lines += self.random.choice([upload, self.kernel("scale", name, source, self.scalar(), whole=True)])
        self.devices.append(name)
        self.latest = name
        lines += self.launches() + self.block(depth + 1)
        self.devices.remove(name)
        return [*lines, f"check(cudaFree({name}));"]

    def disturbance(self, depth):
        source = self.source()
        choices = [
            lambda: self.read(self.host()),
            lambda: self.write(self.host()),
            lambda: self.copy(self.target(source), source, "DeviceToDevice"),
            lambda: [f"check(cudaMemset({self.target()}, 1, {self.random.choice([8, self.bytes])}));"],
            lambda: ["check(cudaDeviceSynchronize());"],
            lambda: ["if (step == 2) return seen;"] if depth == 0 else self.read(self.host()),
            self.alias,
            self.swap,
        ]
        return self.random.choice(choices)()

    def statement(self, depth):
        if self.wild(0.4):
            return self.disturbance(depth)
        simple = [self.send, self.send_constant, self.launches, self.launches, self.fetch, self.lazy_fetch]
        if depth >= 2 or self.random.random() < 0.7:
            return self.random.choice([*simple, self.asynchronous])()
        if self.random.random() < 0.4:
            return self.temporary(depth)
        counter = self.fresh("j")
        heads = [f"for (unsigned {counter} = 0; {counter} < {bound}; {counter}++)" for bound in ("2", "step")]
        head = self.random.choice([*heads, "if (step % 2 == 1)", "if (seen % 3 != 0)"])
        return [head + " {", *self.block(depth + 1), "}"]

    def block(self, depth):
        return [line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth)]

    def step_body(self):
        lines = self.copy(self.target(), "input", "HostToDevice") + self.launches() + self.block(0) + self.block(0)
        return lines + self.launches() + self.copy("io.output", self.source(), "DeviceToHost")

    def interface(self):
        return f"""namespace {self.name} {{
struct ports {{ unsigned output[{self.n}]; unsigned status; }};
extern unsigned input[{self.n}];
extern ports io;
void initialise();
unsigned advance(unsigned step);
void terminate();
}}
"""

    def definition(self):
        lines = [f"namespace {self.name} {{", f"unsigned input[{self.n}];", "ports io;", *self.statics]
        lines += ["void initialise() {", *self.initialise, "}"]
        lines += [
            "unsigned advance(unsigned step) {",
            "unsigned seen = 0;",
            *self.prologue,
            *self.body,
            "return seen;",
            "}",
        ]
        return "\n".join([*lines, "void terminate() {", *self.terminate, "}", "}", ""])

    def driver(self):
        """Runs the model, twice over for some, and touches its inputs and outputs between the steps."""
        name = self.name
        return f"""for (int life = 0; life < {self.random.choice([1, 1, 2])}; life++) {{
  {name}::initialise();
  for (unsigned step = 0; step < 5; step++) {{
    if (step != 3) for (int i = 0; i < {self.n}; i++) {name}::input[i] = i * 2654435761U + step;
    unsigned sum = {name}::advance(step);
    for (unsigned value : {name}::io.output) sum = sum * 31U + value;
    sum += {name}::input[1];
    {f"{name}::io.output[2] = step;" if self.wild() else ""}
    std::printf("{name} step %u: %u\\n", step, sum);
  }}
  {name}::terminate();
}}
"""


def program(seeds):
    """The text of models.cu, of main.cpp, and of the reference that stands for models.cu."""
    models = [Model(seed) for seed in seeds]
    interfaces = "".join(model.interface() for model in models)
    cuda = KERNELS + HELPERS + interfaces + "".join(model.definition() for model in models)
    main = "#include <cstdio>\n" + interfaces + "int main() {\n" + "".join(model.driver() for model in models) + "}\n"
    sequential = re.sub(r"(\w+)<<<(.*?)>>>", r"LAUNCH(\2) \1", cuda)
    return INCLUDES + cuda, main, INCLUDES + SEQUENTIAL_CUDA + sequential

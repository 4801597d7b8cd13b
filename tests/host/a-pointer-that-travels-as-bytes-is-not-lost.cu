// The size of the group changes through a pointer that the model cannot follow, so the race must not be proved away.
// RUN: exits 3 sheath verify %s -- -DWAY=by_bytes
// RUN: exits 3 sheath verify %s -- -DWAY=by_algorithm
// RUN: exits 3 sheath verify %s -- -DWAY=by_string
// RUN: exits 3 sheath verify %s -- -DWAY=by_stream
// RUN: exits 3 sheath verify %s -- -DWAY=by_format
// RUN: sheath verify %s -- -DWAY=beside_text
#include <algorithm>
#include <cstdio>
#include <sstream>
#include <string>

__global__ void fill(int *out) { *out = threadIdx.x; }

void by_bytes(int *width) {
  int other = 0, *copy = &other;
  for (unsigned i = 0; i < sizeof copy; ++i)
    reinterpret_cast<char *>(&copy)[i] = reinterpret_cast<char *>(&width)[i];
  *copy = 32;
}

void by_algorithm(int *width) {
  int *copy = nullptr;
  std::copy_n(reinterpret_cast<char *>(&width), sizeof copy, reinterpret_cast<char *>(&copy));
  *copy = 32;
}

void by_string(int *width) {
  const std::string bytes(reinterpret_cast<char *>(&width), sizeof width);
  **reinterpret_cast<int *const *>(bytes.data()) = 32;
}

void by_stream(int *width) {
  std::stringstream text;
  void *copy = nullptr;
  text << static_cast<void *>(width);
  text >> copy;
  *static_cast<int *>(copy) = 32;
}

void by_format(int *width) {
  const char *format = "wide%n";
  std::printf(format, width);
}

void beside_text(int *width) {
  struct {
    char name[8];
    int *width;
  } named{"narrow", width};
  std::puts(named.name);
  *named.width = 1;
}

int main() {
  int *out = nullptr, width = 1;
  cudaMalloc(&out, sizeof(int));
  WAY(&width);
  fill<<<1, width>>>(out);
}

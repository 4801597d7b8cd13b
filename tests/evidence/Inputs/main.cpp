#include "model.h"

#include <cstdio>

static float input[256], output[256];

int main() {
  plant_initialize();
  for (int step = 0; step < 10; ++step) {
    input[0] = step;
    plant_step(input, output);
    std::printf("%g\n", output[0]);
  }
  plant_terminate();
}

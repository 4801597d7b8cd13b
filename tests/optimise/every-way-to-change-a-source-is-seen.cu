// Each function changes the source of a repeated upload where no assignment names it.
// RUN: %optimise %s | FileCheck %s
// CHECK: 6 6 6 6 6
#include <algorithm>
#include <cstdio>
#include <vector>

static int *weights, *total;

__global__ void add(int *sum, const int *value) { *sum += *value; }

static int take_total() {
  int sum = 0;
  cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
  cudaMemset(total, 0, sizeof sum);
  return sum;
}

static int through_a_statement_expression() {
  int weight = 0;
  for (int round = 0; round < 3; ++round) {
    ++*({ &weight; });
    cudaMemcpy(weights, &weight, sizeof weight, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(total, weights);
  }
  return take_total();
}

static void count(int **counter) { ++**counter; }

static int through_a_cleanup_attribute() {
  int weight = 0;
  for (int round = 0; round < 3; ++round) {
    {
      __attribute__((cleanup(count))) int *counter = &weight;
    }
    cudaMemcpy(weights, &weight, sizeof weight, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(total, weights);
  }
  return take_total();
}

static int pointed_at;
struct cursor {
  int *at = &pointed_at;
};

static int through_a_default_element() {
  const std::vector<cursor> cursors(2);
  for (int round = 0; round < 3; ++round) {
    ++*cursors[1].at;
    cudaMemcpy(weights, &pointed_at, sizeof pointed_at, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(total, weights);
  }
  return take_total();
}

static int made;
struct point {
  point(int across, int down) : x(across), y(down) { ++made; }
  int x, y;
};

static int through_a_constructor_that_a_vector_calls() {
  std::vector<point> points;
  for (int round = 0; round < 3; ++round) {
    points.emplace_back(round, 1);
    cudaMemcpy(weights, &made, sizeof made, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(total, weights);
  }
  return take_total();
}

static int compared;
struct sample {
  int value;
};

static bool operator<(const sample &one, const sample &other) {
  ++compared;
  return one.value < other.value;
}

static int through_an_operator_that_an_algorithm_calls() {
  sample least{1};
  for (int round = 0; round < 3; ++round) {
    least = std::min(least, sample{round});
    cudaMemcpy(weights, &compared, sizeof compared, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(total, weights);
  }
  return take_total();
}

int main() {
  cudaMalloc(&weights, sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  std::printf("%d ", through_a_statement_expression());
  std::printf("%d ", through_a_cleanup_attribute());
  std::printf("%d ", through_a_default_element());
  std::printf("%d ", through_a_constructor_that_a_vector_calls());
  std::printf("%d\n", through_an_operator_that_an_algorithm_calls());
}

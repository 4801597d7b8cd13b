// The data that the kernels of this benchmark share.
#pragma once

#include <sycl/sycl.hpp>

#include <random>
#include <vector>

/// Every size is an argument, so that no proof has it as a constant.
struct workload {
  int side;   ///< of a square image
  int n;      ///< its elements, and those of each array
  int matrix; ///< the side of a matrix that is multiplied
  int rows;   ///< of a sparse matrix, with 16 entries a row on average
  int width;  ///< 16
  float *a, *b, *out;
  int *counts;
  int *keys;    ///< random indices below `n`
  int *columns; ///< of the sparse matrix's entries, near its diagonal
  int *row_of;  ///< each entry
  int *starts;  ///< of each row's entries
  unsigned char *bytes;
};

template <class T>
T *on_device(sycl::queue &queue, const std::vector<T> &values) {
  T *made = sycl::malloc_device<T>(values.size(), queue);
  queue.copy(values.data(), made, values.size()).wait();
  return made;
}

inline workload make_workload(sycl::queue &queue, int side) {
  const int n = side * side, rows = n / 16;
  std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed): every run must be the same
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::vector<float> a(n), b(n);
  std::vector<int> keys(n), columns(n), row_of(n), starts(rows + 1);
  std::vector<unsigned char> bytes(n);
  for (int row = 1; row <= rows; ++row)
    starts[row] = row == rows ? n : 16 * row + below(15) - 7;
  for (int i = 0, row = 0; i < n; ++i) {
    row += i == starts[row + 1] ? 1 : 0;
    a[i] = static_cast<float>(below(1000)) / 1000;
    b[i] = static_cast<float>(i) / static_cast<float>(n);
    keys[i] = below(n);
    columns[i] = (row + below(2048)) % rows;
    row_of[i] = row;
    bytes[i] = below(256);
  }
  return {side,
          n,
          side / 4,
          rows,
          16,
          on_device(queue, a),
          on_device(queue, b),
          on_device(queue, a),
          on_device(queue, keys),
          on_device(queue, keys),
          on_device(queue, columns),
          on_device(queue, row_of),
          on_device(queue, starts),
          on_device(queue, bytes)};
}

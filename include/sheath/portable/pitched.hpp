// Two-dimensional memory, whose rows lie a pitch apart.
// Provides: malloc_pitched copy_rows fill_rows
#ifndef SHEATH_PITCHED_HPP
#define SHEATH_PITCHED_HPP

#include "memory.hpp"

namespace sheath {

template <class T>
error_code malloc_pitched(T **memory, std::size_t *pitch, std::size_t row_bytes, std::size_t rows) {
  *pitch = (row_bytes + 511) / 512 * 512;
  return malloc_device(memory, *pitch * rows);
}

/// Returns when the copy is done.
inline error_code copy_rows(void *target, std::size_t target_pitch, const void *source, std::size_t source_pitch,
                            std::size_t row_bytes, std::size_t rows, stream queue = nullptr) {
  if (row_bytes > target_pitch || row_bytes > source_pitch)
    return portable::failed(invalid_value);
  if (row_bytes == target_pitch && row_bytes == source_pitch)
    row_bytes *= std::exchange(rows, 1);
  sycl::queue &native = queue_of(queue);
  for (std::size_t row = 0; row < rows; ++row)
    native.memcpy(byte_at(target, row * target_pitch), byte_at(source, row * source_pitch), row_bytes);
  native.wait();
  return success;
}

/// Returns when the rows are filled.
inline error_code fill_rows(void *target, std::size_t pitch, int value, std::size_t row_bytes, std::size_t rows,
                            stream queue = nullptr) {
  if (row_bytes > pitch)
    return portable::failed(invalid_value);
  sycl::queue &native = queue_of(queue);
  for (std::size_t row = 0; row < rows; ++row)
    native.memset(byte_at(target, row * pitch), value, row_bytes);
  native.wait();
  return success;
}

} // namespace sheath

#endif

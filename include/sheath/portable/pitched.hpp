// Two-dimensional memory, whose rows lie a pitch apart.
// Provides: malloc_pitched allocate_pitched copy_rows copy_rows_async fill_rows fill_rows_async
#ifndef SHEATH_PITCHED_HPP
#define SHEATH_PITCHED_HPP

#include "memory.hpp"
#include "transfers.hpp"

namespace sheath {
namespace portable {

inline std::size_t pitch_for(std::size_t row_bytes) { return (row_bytes + 511) / 512 * 512; }

inline void send_rows(sycl::queue &queue, void *target, std::size_t target_pitch, const void *source,
                      std::size_t source_pitch, std::size_t row_bytes, std::size_t rows) {
  if (row_bytes == target_pitch && row_bytes == source_pitch)
    row_bytes *= std::exchange(rows, 1);
  for (std::size_t row = 0; row < rows; ++row)
    queue.memcpy(byte_at(target, row * target_pitch), byte_at(source, row * source_pitch), row_bytes);
}

inline void set_rows(sycl::queue &queue, void *target, std::size_t pitch, int value, std::size_t row_bytes,
                     std::size_t rows) {
  if (row_bytes == pitch)
    row_bytes *= std::exchange(rows, 1);
  for (std::size_t row = 0; row < rows; ++row)
    queue.memset(byte_at(target, row * pitch), value, row_bytes);
}

} // namespace portable

template <class T>
error_code malloc_pitched(T **memory, std::size_t *pitch, std::size_t row_bytes, std::size_t rows) {
  *pitch = portable::pitch_for(row_bytes);
  return malloc_device(memory, *pitch * rows);
}

template <class T>
error_code allocate_pitched(USMBuffer<T> &buffer, std::size_t *pitch, std::size_t row_bytes, std::size_t rows) {
  *pitch = portable::pitch_for(row_bytes);
  return allocate_device(buffer, elements_in<T>(*pitch * rows));
}

/// Waits only if one side is ordinary host memory.
inline error_code copy_rows_async(void *target, std::size_t target_pitch, const void *source, std::size_t source_pitch,
                                  std::size_t row_bytes, std::size_t rows, stream queue = nullptr) {
  if (row_bytes > target_pitch || row_bytes > source_pitch)
    return portable::failed(invalid_pitch);
  sycl::queue &native = queue_of(queue);
  portable::send_rows(native, target, target_pitch, source, source_pitch, row_bytes, rows);
  portable::settle(native, target, source);
  return success;
}

/// Returns when the copy is done.
inline error_code copy_rows(void *target, std::size_t target_pitch, const void *source, std::size_t source_pitch,
                            std::size_t row_bytes, std::size_t rows, stream queue = nullptr) {
  const error_code code = copy_rows_async(target, target_pitch, source, source_pitch, row_bytes, rows, queue);
  queue_of(queue).wait();
  return code;
}

inline error_code fill_rows_async(void *target, std::size_t pitch, int value, std::size_t row_bytes, std::size_t rows,
                                  stream queue = nullptr) {
  if (row_bytes > pitch && rows > 1)
    return portable::failed(invalid_value);
  portable::set_rows(queue_of(queue), target, pitch, value, row_bytes, rows);
  return success;
}

/// Returns when the rows are filled.
inline error_code fill_rows(void *target, std::size_t pitch, int value, std::size_t row_bytes, std::size_t rows,
                            stream queue = nullptr) {
  const error_code code = fill_rows_async(target, pitch, value, row_bytes, rows, queue);
  queue_of(queue).wait();
  return code;
}

} // namespace sheath

#endif

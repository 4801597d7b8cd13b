// Three-dimensional memory, the arrays that textures read, and copies of boxes between them.
// Provides: arrays
#ifndef SHEATH_ARRAYS_HPP
#define SHEATH_ARRAYS_HPP

#include "pitched.hpp"

/// The descriptions keep the names of the fields that the original code sets.
namespace sheath::arrays {

enum element_kind { signed_integer, unsigned_integer, floating, no_kind };

/// The bits of each channel.
struct format {
  int x, y, z, w;
  element_kind f;
};

struct extent {
  std::size_t width, height, depth;
};

struct position {
  std::size_t x, y, z;
};

struct pitched {
  void *ptr;
  std::size_t pitch, xsize, ysize;
};

/// Its elements have no gaps. Layers and the faces of a cube are slices.
struct array {
  pitched memory;
  format layout;
  extent size; ///< as it was asked for, with 0 for a missing dimension
  unsigned flags;
};
using array_pointer = array *;
using const_array_pointer = const array *;

/// Positions and the width count elements in an array, and bytes elsewhere.
struct box_copy {
  array *srcArray;
  position srcPos;
  pitched srcPtr;
  array *dstArray;
  position dstPos;
  pitched dstPtr;
  arrays::extent extent;
  copy_kind kind;
};

inline extent make_extent(std::size_t width, std::size_t height, std::size_t depth) { return {width, height, depth}; }
inline position make_position(std::size_t x, std::size_t y, std::size_t z) { return {x, y, z}; }
inline pitched make_pitched(void *start, std::size_t pitch, std::size_t width, std::size_t height) {
  return {start, pitch, width, height};
}

inline std::size_t bytes_of(const format &layout) { return std::size_t(layout.x + layout.y + layout.z + layout.w) / 8; }
inline std::size_t at_least_one(std::size_t count) { return count == 0 ? 1 : count; }

inline error_code allocate(pitched *made, extent size) {
  *made = {nullptr, 0, size.width, size.height};
  return malloc_pitched(&made->ptr, &made->pitch, size.width, size.height * size.depth);
}

inline error_code create(array **made, const format *layout, extent size, unsigned flags = 0) {
  pitched memory{nullptr, bytes_of(*layout) * size.width, size.width, at_least_one(size.height)};
  if (memory.pitch == 0)
    return portable::failed(invalid_value);
  const error_code code = malloc_device(&memory.ptr, memory.pitch * memory.ysize * at_least_one(size.depth));
  *made = code == success ? new array{memory, *layout, size, flags} : nullptr;
  return code;
}

inline error_code destroy(array *old) {
  const error_code code = old == nullptr ? success : sheath::free(old->memory.ptr);
  delete old;
  return code;
}

inline error_code describe(format *layout, extent *size, unsigned *flags, const array *of) {
  if (layout != nullptr)
    *layout = of->layout;
  if (size != nullptr)
    *size = of->size;
  if (flags != nullptr)
    *flags = of->flags;
  return success;
}

/// One end of a copy.
struct corner {
  char *start;
  std::size_t pitch, rows;
};

/// A copy in bytes, which no longer refers to its description.
struct box {
  corner target, source;
  extent size;

  bool is_valid() const { return target.start != nullptr && source.start != nullptr; }

  /// Waits only if one side is ordinary host memory.
  void operator()(sycl::queue &queue) const {
    const bool is_tall = target.rows == size.height && source.rows == size.height;
    for (std::size_t z = 0; z < (is_tall ? 1 : size.depth); ++z)
      portable::send_rows(queue, target.start + z * target.rows * target.pitch, target.pitch,
                          source.start + z * source.rows * source.pitch, source.pitch, size.width,
                          is_tall ? size.height * size.depth : size.height);
    portable::settle(queue, target.start, source.start);
  }
};

/// Its start is null if the box does not fit. `at.x` and `size.width` count bytes.
inline corner corner_of(const array *cells, const pitched &plain, position at, extent size) {
  const pitched &memory = cells != nullptr ? cells->memory : plain;
  const bool has_rows = cells != nullptr || at.y + size.height > 1 || at.z + size.depth > 1;
  const bool has_slices = cells != nullptr || at.z + size.depth > 1;
  const bool fits = memory.ptr != nullptr && (!has_rows || at.x + size.width <= memory.pitch) &&
                    (!has_slices || at.y + size.height <= memory.ysize) &&
                    (cells == nullptr || at.z + size.depth <= at_least_one(cells->size.depth));
  return {fits ? byte_at(memory.ptr, (at.z * memory.ysize + at.y) * memory.pitch + at.x) : nullptr, memory.pitch,
          memory.ysize};
}

inline box box_of(const box_copy &wanted) {
  const auto unit = [](const array *cells) { return cells == nullptr ? 1 : bytes_of(cells->layout); };
  const extent size{wanted.extent.width * unit(wanted.dstArray != nullptr ? wanted.dstArray : wanted.srcArray),
                    wanted.extent.height, wanted.extent.depth};
  const auto end = [&](const array *cells, const pitched &plain, position at) {
    return corner_of(cells, plain, {at.x * unit(cells), at.y, at.z}, size);
  };
  return {end(wanted.dstArray, wanted.dstPtr, wanted.dstPos), end(wanted.srcArray, wanted.srcPtr, wanted.srcPos), size};
}

/// Without a stream, a copy or a fill returns when it is done.
inline error_code send(const box &wanted, stream queue) {
  if (!wanted.is_valid())
    return portable::failed(invalid_value);
  sycl::queue &native = queue_of(queue);
  wanted(native);
  if (queue == nullptr)
    native.wait();
  return success;
}

inline error_code copy_box(const box_copy *wanted, stream queue = nullptr) { return send(box_of(*wanted), queue); }

inline error_code fill_box(pitched memory, int value, extent size, stream queue = nullptr) {
  if (corner_of(nullptr, memory, {}, size).start == nullptr)
    return portable::failed(invalid_value);
  sycl::queue &native = queue_of(queue);
  for (std::size_t z = 0; z < size.depth; ++z)
    portable::set_rows(native, byte_at(memory.ptr, z * memory.ysize * memory.pitch), memory.pitch, value, size.width,
                       size.height);
  if (queue == nullptr)
    native.wait();
  return success;
}

// Below, columns and widths count bytes.

inline corner rows_of(const array *cells, std::size_t column, std::size_t row, extent size) {
  return corner_of(cells, {}, {column, row, 0}, size);
}

inline corner rows_at(const void *start, std::size_t pitch, extent size) {
  return corner_of(nullptr, {const_cast<void *>(start), pitch, 0, 0}, {}, size);
}

/// A run of bytes, which may go on into the next rows.
inline corner run_of(const array *cells, std::size_t column, std::size_t row, std::size_t bytes) {
  const std::size_t offset = row * cells->memory.pitch + column;
  const bool fits = offset + bytes <= cells->memory.pitch * cells->memory.ysize;
  return {fits ? byte_at(cells->memory.ptr, offset) : nullptr, bytes, 1};
}

inline error_code write_rows(array *target, std::size_t column, std::size_t row, const void *source, std::size_t pitch,
                             std::size_t width, std::size_t height, stream queue = nullptr) {
  const extent size{width, height, 1};
  return send({rows_of(target, column, row, size), rows_at(source, pitch, size), size}, queue);
}

inline error_code read_rows(void *target, std::size_t pitch, const array *source, std::size_t column, std::size_t row,
                            std::size_t width, std::size_t height, stream queue = nullptr) {
  const extent size{width, height, 1};
  return send({rows_at(target, pitch, size), rows_of(source, column, row, size), size}, queue);
}

inline error_code move_rows(array *target, std::size_t column, std::size_t row, const array *source,
                            std::size_t source_column, std::size_t source_row, std::size_t width, std::size_t height) {
  const extent size{width, height, 1};
  return send({rows_of(target, column, row, size), rows_of(source, source_column, source_row, size), size}, nullptr);
}

inline error_code write(array *target, std::size_t column, std::size_t row, const void *source, std::size_t bytes,
                        stream queue = nullptr) {
  return send({run_of(target, column, row, bytes), {byte_at(source, 0), bytes, 1}, {bytes, 1, 1}}, queue);
}

inline error_code read(void *target, const array *source, std::size_t column, std::size_t row, std::size_t bytes,
                       stream queue = nullptr) {
  return send({{byte_at(target, 0), bytes, 1}, run_of(source, column, row, bytes), {bytes, 1, 1}}, queue);
}

} // namespace sheath::arrays

#endif

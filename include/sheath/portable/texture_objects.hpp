// What a texture is: ordinary device memory, with the way in which it is read.
#ifndef SHEATH_TEXTURE_OBJECTS_HPP
#define SHEATH_TEXTURE_OBJECTS_HPP

#include "arrays.hpp"

/// The descriptions keep the names of the fields that the original code sets.
namespace sheath::textures {

using arrays::array, arrays::array_pointer, arrays::element_kind, arrays::format;
using arrays::floating, arrays::signed_integer, arrays::unsigned_integer;

enum address_mode { wrap, clamp, mirror, border };
enum filter_mode { nearest, linear };
enum read_mode { as_stored, as_fraction };
enum resource_kind { in_array = 0, in_line = 2, in_rows = 3 };

struct resource {
  resource_kind resType;
  union {
    struct {
      arrays::array *array;
    } array;
    struct {
      void *devPtr;
      format desc;
      std::size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      format desc;
      std::size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};

struct sampling {
  address_mode addressMode[3];
  filter_mode filterMode;
  read_mode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  int seamlessCubemap;
};

/// It owns nothing. Like the number that it stands for, it can be 0 and be compared with 0.
struct texture {
  texture() = default;
  texture(std::nullptr_t) : texture() {}

  explicit operator bool() const { return elements != nullptr; }
  friend bool operator==(const texture &a, std::nullptr_t) { return !a; }
  friend bool operator!=(const texture &a, std::nullptr_t) { return bool(a); }

  char *elements;
  std::size_t pitch;
  int width, height, depth;
  int channels, channel_bytes;
  element_kind kind;
  sampling how;
};

template <class T, class = void>
struct channel_of {
  using type = T;
};
template <class T>
struct channel_of<T, std::void_t<decltype(T::x)>> {
  using type = decltype(T::x);
};

inline format describe_format(int x, int y, int z, int w, element_kind kind) { return {x, y, z, w, kind}; }

template <class T>
format describe_format() {
  using channel = typename channel_of<T>::type;
  static_assert(sizeof(channel) <= 4, "a channel has at most 32 bits");
  constexpr int bits = 8 * sizeof(channel), count = sizeof(T) / sizeof(channel);
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
          !std::is_integral_v<channel> ? floating
          : std::is_signed_v<channel>  ? signed_integer
                                       : unsigned_integer};
}

/// What would be read wrongly is a fault.
inline error_code create(texture *made, const resource *from, const sampling *how, std::nullptr_t = nullptr) {
  array cells{};
  if (from->resType == in_array && from->res.array.array != nullptr)
    cells = *from->res.array.array;
  else if (const auto &rows = from->res.pitch2D; from->resType == in_rows)
    cells = {{rows.devPtr, rows.pitchInBytes, 0, 0}, rows.desc, {rows.width, rows.height, 0}, 0};
  else if (const auto &line = from->res.linear; from->resType == in_line && line.desc.x >= 8)
    cells = {{line.devPtr, 0, 0, 0}, line.desc, {line.sizeInBytes / bytes_of(line.desc), 0, 0}, 0};
  if (cells.layout.x < 8)
    return portable::failed(invalid_value);
  if (how->sRGB != 0 || how->seamlessCubemap != 0)
    fail("sRGB textures and seamless cube maps are not supported");
  made->elements = static_cast<char *>(cells.memory.ptr);
  made->pitch = cells.memory.pitch;
  made->width = int(cells.size.width);
  made->height = int(arrays::at_least_one(cells.size.height));
  made->depth = int(arrays::at_least_one(cells.size.depth));
  made->channel_bytes = cells.layout.x / 8;
  made->channels = int(bytes_of(cells.layout)) / made->channel_bytes;
  made->kind = cells.layout.f;
  made->how = *how;
  return success;
}

// Arrays of one or two dimensions.

inline error_code create_array(array **made, const format *layout, std::size_t width, std::size_t height = 0,
                               unsigned flags = 0) {
  return arrays::create(made, layout, {width, height, 0}, flags);
}

inline error_code destroy_array(array *old) { return arrays::destroy(old); }

inline error_code copy_to_array(array *target, std::size_t column, std::size_t row, const void *source,
                                std::size_t pitch, std::size_t width, std::size_t height) {
  return arrays::write_rows(target, column, row, source, pitch, width, height);
}

inline error_code copy_to_array(array *target, std::size_t column, std::size_t row, const void *source,
                                std::size_t bytes) {
  return arrays::write(target, column, row, source, bytes);
}

} // namespace sheath::textures

#endif

// Textures of one or two dimensions, read from ordinary device memory with the original's addressing and filtering.
// Provides: textures
#ifndef SHEATH_TEXTURES_HPP
#define SHEATH_TEXTURES_HPP

#include "pitched.hpp"

/// The descriptions keep the names of the fields that the original code sets.
namespace sheath::textures {

enum element_kind { signed_integer, unsigned_integer, floating };
enum address_mode { wrap, clamp, mirror, border };
enum filter_mode { nearest, linear };
enum read_mode { as_stored, as_fraction };
enum resource_kind { in_array = 0, in_line = 2, in_rows = 3 };

/// The bits of each channel.
struct format {
  int x, y, z, w;
  element_kind f;
};

struct array {
  void *elements;
  format layout;
  std::size_t width, height;
};
using array_pointer = array *;

struct resource {
  resource_kind resType;
  union {
    struct {
      textures::array *array;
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
  int normalizedCoords;
};

struct texture {
  texture() = default;
  texture(std::nullptr_t) : texture() {}

  const char *elements;
  int width, height;
  std::size_t pitch;
  format layout;
  sampling how;
};

inline std::size_t bytes_of(const format &layout) { return std::size_t(layout.x + layout.y + layout.z + layout.w) / 8; }

template <class T, class = void>
struct channel_of {
  using type = T;
};
template <class T>
struct channel_of<T, std::void_t<decltype(T::x)>> {
  using type = decltype(T::x);
};

template <class T>
format describe_format() {
  using channel = typename channel_of<T>::type;
  static_assert(std::is_arithmetic_v<channel> && sizeof(channel) <= 4, "a channel is a float or an integer");
  constexpr int bits = 8 * sizeof(channel), count = sizeof(T) / sizeof(channel);
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
          std::is_floating_point_v<channel> ? floating
          : std::is_signed_v<channel>       ? signed_integer
                                            : unsigned_integer};
}

inline format describe_format(int x, int y, int z, int w, element_kind kind) { return {x, y, z, w, kind}; }

inline error_code create_array(array **made, const format *layout, std::size_t width, std::size_t height = 0) {
  *made = new array{nullptr, *layout, width, height == 0 ? 1 : height};
  return malloc_device(&(*made)->elements, bytes_of(*layout) * width * (*made)->height);
}

inline error_code destroy_array(array *old) {
  const error_code code = old == nullptr ? success : sheath::free(old->elements);
  delete old;
  return code;
}

/// `column` and `row_bytes` count bytes.
inline error_code copy_to_array(array *target, std::size_t column, std::size_t row, const void *source,
                                std::size_t source_pitch, std::size_t row_bytes, std::size_t rows) {
  const std::size_t pitch = bytes_of(target->layout) * target->width;
  if (column + row_bytes > pitch || row + rows > target->height)
    return portable::failed(invalid_value);
  return copy_rows(byte_at(target->elements, row * pitch + column), pitch, source, source_pitch, row_bytes, rows);
}

inline error_code copy_to_array(array *target, std::size_t column, std::size_t row, const void *source,
                                std::size_t bytes) {
  const std::size_t pitch = bytes_of(target->layout) * target->width;
  if (row * pitch + column + bytes > pitch * target->height)
    return portable::failed(invalid_value);
  return copy_rows(byte_at(target->elements, row * pitch + column), bytes, source, bytes, bytes, 1);
}

/// What would be read wrongly is a fault: 16-bit floats and signed fractions.
inline error_code create(texture *made, const resource *from, const sampling *how, std::nullptr_t) {
  const auto set = [&](const void *elements, const format &layout, std::size_t width, std::size_t height,
                       std::size_t pitch) {
    made->elements = static_cast<const char *>(elements);
    made->width = int(width), made->height = int(height), made->pitch = pitch;
    made->layout = layout, made->how = *how;
  };
  if (const array *cells = from->resType == in_array ? from->res.array.array : nullptr)
    set(cells->elements, cells->layout, cells->width, cells->height, cells->width * bytes_of(cells->layout));
  else if (const auto &line = from->res.linear; from->resType == in_line)
    set(line.devPtr, line.desc, line.sizeInBytes / bytes_of(line.desc), 1, 0);
  else if (const auto &rows = from->res.pitch2D; from->resType == in_rows)
    set(rows.devPtr, rows.desc, rows.width, rows.height, rows.pitchInBytes);
  else
    return portable::failed(invalid_value);
  const bool is_fraction = how->readMode == as_fraction && made->layout.f != floating;
  if ((made->layout.f == floating && made->layout.x != 32) || (is_fraction && made->layout.f == signed_integer))
    fail("this kind of texture is not supported");
  return success;
}

/// Zero outside the texture.
template <class T>
T element_at(const texture &from, int x, int y) {
  using channel = typename channel_of<T>::type;
  channel parts[sizeof(T) / sizeof(channel)] = {};
  const int size = from.layout.x / 8, channels = int(bytes_of(from.layout)) / size;
  for (int i = 0; i < int(sizeof(T) / sizeof(channel)); ++i) {
    if (i >= channels || x < 0 || x >= from.width || y < 0 || y >= from.height)
      continue;
    const char *const at = from.elements + y * from.pitch + (std::size_t(x) * channels + i) * size;
    const bool is_signed = from.layout.f == signed_integer;
    const unsigned bits = size == 4 ? *reinterpret_cast<const unsigned *>(at)
                          : size == 2
                              ? (is_signed ? unsigned(*reinterpret_cast<const short *>(at))
                                           : *reinterpret_cast<const unsigned short *>(at))
                              : (is_signed ? unsigned(static_cast<signed char>(*at)) : static_cast<unsigned char>(*at));
    if constexpr (std::is_floating_point_v<channel>)
      parts[i] = size < 4 && from.how.readMode == as_fraction ? float(bits) / (size == 1 ? 255.0F : 65535.0F)
                                                              : sycl::bit_cast<float>(bits);
    else
      parts[i] = channel(bits);
  }
  T value;
  memcpy(&value, parts, sizeof value);
  return value;
}

/// Wrapping and mirroring apply only to coordinates that are fractions of the size.
inline int addressed(int index, int size, address_mode mode, bool is_fraction) {
  if (mode == border)
    return index;
  if (mode == clamp || !is_fraction)
    return sycl::clamp(index, 0, size - 1);
  const int period = mode == wrap ? size : 2 * size;
  const int inside = (index % period + period) % period;
  return inside < size ? inside : period - 1 - inside;
}

template <class T>
T fetch(const texture &from, int index) {
  return element_at<T>(from, index, 0);
}

/// Linear filtering has weights of eight bits.
template <class T>
T sample(const texture &from, float x, float y) {
  const sampling &how = from.how;
  const bool filters = how.filterMode == linear;
  const auto fixed = [&](float at, int size) {
    const float scaled = (how.normalizedCoords != 0 ? at * float(size) : at) * 256.0F;
    return int(sycl::floor(sycl::clamp(filters ? scaled - 127.5F : scaled, -2e9F, 2e9F)));
  };
  const int u = fixed(x, from.width), v = fixed(y, from.height);
  const auto corner = [&](int right, int down) {
    return element_at<T>(from, addressed((u >> 8) + right, from.width, how.addressMode[0], how.normalizedCoords != 0),
                         addressed((v >> 8) + down, from.height, how.addressMode[1], how.normalizedCoords != 0));
  };
  if constexpr (std::is_floating_point_v<typename channel_of<T>::type>) {
    if (filters) {
      const int both = ((u & 255) * (v & 255) + 128) >> 8;
      const int weights[4] = {256 - (u & 255) - (v & 255) + both, (u & 255) - both, (v & 255) - both, both};
      float total[sizeof(T) / 4] = {}, parts[sizeof(T) / 4];
      for (int i = 0; i < 4; ++i) {
        const T value = corner(i % 2, i / 2);
        memcpy(parts, &value, sizeof value);
        for (std::size_t k = 0; k < sizeof(T) / 4 && weights[i] != 0; ++k)
          total[k] += parts[k] * (float(weights[i]) / 256.0F);
      }
      T value;
      memcpy(&value, total, sizeof value);
      return value;
    }
  }
  return corner(0, 0);
}

template <class T>
T sample(const texture &from, float x) {
  return sample<T>(from, x, 0.5F);
}

} // namespace sheath::textures

#endif

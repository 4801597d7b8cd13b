// Reading textures, with the original's addressing and filtering.
// Provides: textures
#ifndef SHEATH_TEXTURES_HPP
#define SHEATH_TEXTURES_HPP

#include "texture_objects.hpp"

namespace sheath::textures {

template <class T>
inline constexpr int channels_in = int(sizeof(T) / sizeof(typename channel_of<T>::type));

/// A channel that is stored in another form than the one that is asked for.
template <class Channel>
Channel converted(const texture &from, const char *at) {
  const int size = from.channel_bytes;
  const bool is_signed = from.kind == signed_integer;
  const int narrow = size == 1 ? (is_signed ? int(static_cast<signed char>(*at)) : int(static_cast<unsigned char>(*at)))
                     : size == 2 ? (is_signed ? int(*reinterpret_cast<const short *>(at))
                                              : int(*reinterpret_cast<const unsigned short *>(at)))
                                 : *reinterpret_cast<const int *>(at);
  if constexpr (!std::is_floating_point_v<Channel>)
    return Channel(narrow);
  else if (size == 2 && from.kind == floating)
    return float(sycl::bit_cast<sycl::half>(static_cast<unsigned short>(narrow)));
  else if (size < 4 && from.how.readMode == as_fraction)
    return sycl::fmax(float(narrow) / float((1 << (8 * size - (is_signed ? 1 : 0))) - 1), -1.0F);
  else
    return sycl::bit_cast<float>(narrow);
}

/// Outside the texture it is the colour of the border.
template <class T>
T element_at(const texture &from, int x, int y, int z) {
  using channel = typename channel_of<T>::type;
  channel parts[channels_in<T>] = {};
  if (unsigned(x) < unsigned(from.width) && unsigned(y) < unsigned(from.height) && unsigned(z) < unsigned(from.depth)) {
    const char *const row = from.elements + (std::size_t(z) * from.height + y) * from.pitch;
    if (from.channel_bytes == sizeof(channel) && from.channels == channels_in<T>)
      return reinterpret_cast<const T *>(row)[x];
    for (int i = 0; i < channels_in<T>; ++i)
      if (i < from.channels)
        parts[i] = converted<channel>(from, row + (std::size_t(x) * from.channels + i) * from.channel_bytes);
  } else {
    for (int i = 0; i < channels_in<T>; ++i)
      if constexpr (std::is_floating_point_v<channel>)
        parts[i] = from.how.borderColor[i];
      else
        parts[i] = channel(sycl::bit_cast<int>(from.how.borderColor[i]));
  }
  return sycl::bit_cast<T>(parts);
}

/// The two elements around a coordinate, and the weight of the second in 256ths. Unfiltered, only the first counts.
struct neighbours {
  int first, second, weight;
};

/// Wrapping and mirroring apply only to coordinates that are fractions of the size.
inline int addressed(int index, int size, address_mode mode, bool is_fraction) {
  if (mode == border || unsigned(index) < unsigned(size))
    return index;
  if (mode == clamp || !is_fraction)
    return index < 0 ? 0 : size - 1;
  const int period = mode == wrap ? size : 2 * size;
  const int inside = (index % period + period) % period;
  return inside < size ? inside : period - 1 - inside;
}

inline neighbours around(const sampling &how, int axis, float at, int size) {
  const bool is_fraction = how.normalizedCoords != 0, filters = how.filterMode == linear;
  const float scaled = (is_fraction ? at * float(size) : at) * 256.0F;
  const int fixed = int(sycl::floor(sycl::fmin(sycl::fmax(filters ? scaled - 127.5F : scaled, -2e9F), 2e9F)));
  const int first = addressed(fixed >> 8, size, how.addressMode[axis], is_fraction);
  if (!filters)
    return {first, first, 0};
  return {first, addressed((fixed >> 8) + 1, size, how.addressMode[axis], is_fraction), fixed & 255};
}

inline neighbours only(int index) { return {index, index, 0}; }

/// Adds a weight of 256ths of `value`. An element of no weight has no effect, even if it is not finite.
template <class T>
void add_weighted(float (&total)[channels_in<T>], const T &value, int weight) {
  float parts[channels_in<T>];
  memcpy(parts, &value, sizeof value);
  for (int i = 0; i < channels_in<T>; ++i)
    total[i] += weight == 0 ? 0.0F : parts[i] * (float(weight) / 256.0F);
}

template <class T>
T in_slice(const texture &from, neighbours u, neighbours v, int z) {
  if constexpr (std::is_floating_point_v<typename channel_of<T>::type>) {
    if (from.how.filterMode == linear) {
      const int both = (u.weight * v.weight + 128) >> 8;
      float total[channels_in<T>] = {};
      add_weighted(total, element_at<T>(from, u.first, v.first, z), 256 - u.weight - v.weight + both);
      add_weighted(total, element_at<T>(from, u.second, v.first, z), u.weight - both);
      add_weighted(total, element_at<T>(from, u.first, v.second, z), v.weight - both);
      add_weighted(total, element_at<T>(from, u.second, v.second, z), both);
      return sycl::bit_cast<T>(total);
    }
  }
  return element_at<T>(from, u.first, v.first, z);
}

template <class T>
T fetch(const texture &from, int index) {
  return unsigned(index) < unsigned(from.width) ? element_at<T>(from, index, 0, 0) : T{};
}

template <class T>
T sample_layer(const texture &from, float x, int layer) {
  return in_slice<T>(from, around(from.how, 0, x, from.width), only(0), sycl::clamp(layer, 0, from.depth - 1));
}

template <class T>
T sample_layer(const texture &from, float x, float y, int layer) {
  return in_slice<T>(from, around(from.how, 0, x, from.width), around(from.how, 1, y, from.height),
                     sycl::clamp(layer, 0, from.depth - 1));
}

template <class T>
T sample(const texture &from, float x) {
  return sample_layer<T>(from, x, 0);
}

template <class T>
T sample(const texture &from, float x, float y) {
  return sample_layer<T>(from, x, y, 0);
}

template <class T>
T sample(const texture &from, float x, float y, float z) {
  const neighbours u = around(from.how, 0, x, from.width), v = around(from.how, 1, y, from.height);
  const neighbours w = around(from.how, 2, z, from.depth);
  const T nearer = in_slice<T>(from, u, v, w.first);
  if constexpr (std::is_floating_point_v<typename channel_of<T>::type>) {
    if (w.weight != 0) {
      float total[channels_in<T>] = {};
      add_weighted(total, nearer, 256 - w.weight);
      add_weighted(total, in_slice<T>(from, u, v, w.second), w.weight);
      return sycl::bit_cast<T>(total);
    }
  }
  return nearer;
}

/// The largest coordinate chooses the face, in the order +x, -x, +y, -y, +z, -z.
template <class T>
T sample_cube(const texture &from, float x, float y, float z, int layer = 0) {
  const float along_x = sycl::fabs(x), along_y = sycl::fabs(y), along_z = sycl::fabs(z);
  const int axis = along_z >= along_x && along_z >= along_y ? 2 : along_y >= along_x ? 1 : 0;
  const float major = axis == 0 ? x : axis == 1 ? y : z;
  const float across = axis == 0 ? -z / major : axis == 1 ? x / along_y : x / major;
  const float down = axis == 1 ? z / major : -y / sycl::fabs(major);
  sampling how = from.how;
  how.normalizedCoords = 1;
  return in_slice<T>(from, around(how, 0, (across + 1) / 2, from.width), around(how, 0, (down + 1) / 2, from.height),
                     6 * sycl::clamp(layer, 0, from.depth / 6 - 1) + 2 * axis + (major < 0 ? 1 : 0));
}

/// One channel of each of the four elements that linear filtering would read.
template <class T>
T gather(const texture &from, float x, float y, int wanted = 0) {
  using channel = typename channel_of<T>::type;
  sampling how = from.how;
  how.filterMode = linear;
  const neighbours u = around(how, 0, x, from.width), v = around(how, 1, y, from.height);
  const auto part = [&](int column, int row) -> channel {
    const T all = element_at<T>(from, column, row, 0);
    return wanted == 0 ? all.x : wanted == 1 ? all.y : wanted == 2 ? all.z : all.w;
  };
  return {part(u.first, v.second), part(u.second, v.second), part(u.second, v.first), part(u.first, v.first)};
}

// The same, with a place for the result as the first argument.
#define SHEATH_INTO(name)                                                                                              \
  template <class T, class... Coordinates>                                                                             \
  void name(T *result, const texture &from, Coordinates... at) {                                                       \
    *result = name<T>(from, at...);                                                                                    \
  }
SHEATH_INTO(fetch)
SHEATH_INTO(sample)
SHEATH_INTO(sample_layer)
SHEATH_INTO(sample_cube)
SHEATH_INTO(gather)
#undef SHEATH_INTO

} // namespace sheath::textures

#endif

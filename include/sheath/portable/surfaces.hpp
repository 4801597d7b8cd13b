// Arrays that kernels read and write by position. Along x the position counts bytes.
// Provides: surfaces
#ifndef SHEATH_SURFACES_HPP
#define SHEATH_SURFACES_HPP

#include "texture_objects.hpp"

namespace sheath::surfaces {

using surface = textures::texture;

/// What an access outside the array does: nothing, reach the nearest element, or stop the program.
enum boundary { ignore, clamp, trap };

inline error_code create(surface *made, const textures::resource *from) {
  const textures::sampling none{};
  return from->resType == textures::in_array ? textures::create(made, from, &none) : portable::failed(invalid_value);
}

template <class T>
bool is_inside(const surface &cells, int &x, int &y, int &z, boundary outside) {
  const int last = int(cells.pitch - sizeof(T));
  if (outside == clamp) {
    x = sycl::clamp(x, 0, last);
    y = sycl::clamp(y, 0, cells.height - 1);
    z = sycl::clamp(z, 0, cells.depth - 1);
  }
  const bool fits = x >= 0 && x <= last && y >= 0 && y < cells.height && z >= 0 && z < cells.depth;
  if (!fits && outside == trap)
    __builtin_trap();
  return fits;
}

template <class T>
T &cell_at(const surface &cells, int x, int y, int z) {
  return *reinterpret_cast<T *>(cells.elements + (std::size_t(z) * cells.height + y) * cells.pitch + x);
}

template <class T>
T read(const surface &from, int x, int y, int z, boundary outside = trap) {
  return is_inside<T>(from, x, y, z, outside) ? cell_at<T>(from, x, y, z) : T{};
}

template <class T>
T read(const surface &from, int x, int y, boundary outside = trap) {
  return read<T>(from, x, y, 0, outside);
}

template <class T>
T read(const surface &from, int x, boundary outside = trap) {
  return read<T>(from, x, 0, 0, outside);
}

template <class T, class... Rest>
void read(T *result, const surface &from, Rest... rest) {
  *result = read<T>(from, rest...);
}

template <class T>
void write(T value, const surface &to, int x, int y, int z, boundary outside = trap) {
  if (is_inside<T>(to, x, y, z, outside))
    cell_at<T>(to, x, y, z) = value;
}

template <class T>
void write(T value, const surface &to, int x, int y, boundary outside = trap) {
  write(value, to, x, y, 0, outside);
}

template <class T>
void write(T value, const surface &to, int x, boundary outside = trap) {
  write(value, to, x, 0, 0, outside);
}

} // namespace sheath::surfaces

#endif

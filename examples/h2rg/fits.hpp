// FITS files, through CFITSIO. Every function fails with the file's name and the cause.
#pragma once

#include "../common/files.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace h2rg {

/// An image's lengths, the fastest axis first.
using extents = std::vector<long long>;

/// As CFITSIO numbers them.
enum class pixel_type { unsigned_16 = 20, signed_16 = 21, unsigned_32 = 30, real_32 = 42 };

template <class T>
inline constexpr pixel_type type_of = std::is_same_v<T, float>           ? pixel_type::real_32
                                      : std::is_same_v<T, std::int16_t>  ? pixel_type::signed_16
                                      : std::is_same_v<T, std::uint16_t> ? pixel_type::unsigned_16
                                                                         : pixel_type::unsigned_32;

/// A file that may be compressed with gzip, or in tiles.
class fits_input {
public:
  explicit fits_input(const std::string &path);
  fits_input(const fits_input &) = delete;
  ~fits_input();

  /// Makes the image extension of this name the present image, if there is one.
  bool select(const char *name);

  /// The same for SCI, or else for an image in the primary header.
  void select_science();

  extents shape() const;
  bool holds_reals() const;

  /// Fills `values` from the present image, beginning with its pixel number `first`. They must make up a box.
  template <class T>
  void read(long long first, std::vector<T> &values) const {
    read(type_of<T>, first, values.size(), values.data());
  }

  /// A keyword of the primary header, or else of the present image.
  std::optional<std::string> text(const char *keyword) const;
  std::optional<double> real(const char *keyword) const;
  std::optional<long> whole(const char *keyword, long least, long most) const;

  /// The primary header's cards that say nothing of the file's own structure.
  const std::vector<std::string> &description() const { return description_; }

  [[noreturn]] void refuse(const std::string &cause) const;

private:
  void check(int status, const char *deed) const;
  void require_whole_image() const;
  std::vector<std::string> cards() const;
  void read(pixel_type type, long long first, long long count, void *values) const;

  std::string path_;
  app::descriptor file_;
  long long bytes_ = 0;
  void *handle_ = nullptr;
  std::vector<std::string> primary_, present_, description_;
};

/// A file with an empty primary image. It is compressed with gzip if its name ends in ".gz".
class fits_output {
public:
  explicit fits_output(const std::string &path);
  fits_output(const fits_output &) = delete;

  /// These add to the header of the latest image.
  void add_card(const std::string &card);
  void set_text(const char *keyword, const std::string &value, const char *comment);
  void set_whole(const char *keyword, long value, const char *comment);
  void set_real(const char *keyword, double value, const char *comment);

  /// Returns a number by which to write it.
  int add_image(const char *name, pixel_type type, extents shape);

  template <class T>
  void write(int image, long long first, const std::vector<T> &values) {
    write(image, type_of<T>, first, values.size(), values.data());
  }

  /// Completes the draft, so that only `commit` is left to do.
  void close();
  void commit() { file_.commit(); }

private:
  void check(int status) const;
  void write(int image, pixel_type type, long long first, long long count, const void *values);

  app::output_file file_;
  void *handle_ = nullptr;
  int images_ = 1;
};

} // namespace h2rg

#include "opencl/log.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <span>
#include <string_view>

namespace sheath::runtime::opencl {
namespace {

/// The items of one record. Past their end, it gives zeros and empty text.
class item_reader {
public:
  explicit item_reader(std::span<const std::uint64_t> words) : rest_(words) {}

  std::uint64_t number() {
    const std::span<const std::uint64_t> item = next();
    return item.empty() ? 0 : item.front();
  }

  const char *text() {
    const std::span<const std::uint64_t> item = next();
    return !item.empty() && item.back() >> 56 == 0 ? reinterpret_cast<const char *>(item.data()) : "";
  }

private:
  std::span<const std::uint64_t> next() {
    if (rest_.empty() || rest_.front() >= rest_.size())
      return {};
    const std::span<const std::uint64_t> item = rest_.subspan(1, rest_.front());
    rest_ = rest_.subspan(1 + item.size());
    return item;
  }

  std::span<const std::uint64_t> rest_;
};

/// `conversion` runs from a per cent sign to its letter.
void print_conversion(std::string_view conversion, item_reader &items) {
  char format[96] = {};
  std::size_t length = 0;
  for (const char letter : conversion.substr(0, 32)) {
    if (letter != '*') {
      format[length++] = letter;
      continue;
    }
    const auto given = static_cast<int>(items.number());
    if (format[length - 1] == '.' && given < 0) // as if there were no precision
      format[--length] = '\0';
    else if (length < 32)
      length += std::snprintf(format + length, 16, "%d", given);
  }
  const auto is_one_of = [&](const char *letters) { return std::strchr(letters, format[length - 1]) != nullptr; };
  const bool is_wide = conversion.find_first_of("lzjtqL") != std::string_view::npos;
  if (is_one_of("s") && !is_wide)
    std::fprintf(stdout, format, items.text());
  else if (is_one_of("aAeEfFgG") && conversion.find('L') == std::string_view::npos)
    std::fprintf(stdout, format, std::bit_cast<double>(items.number()));
  else if (is_one_of("p") || (is_one_of("diouxX") && is_wide))
    std::fprintf(stdout, format, items.number());
  else if (is_one_of("cdiouxX"))
    std::fprintf(stdout, format, static_cast<int>(items.number()));
  else
    std::fputs(conversion == "%%" ? "%" : format, stdout);
}

void print(item_reader items) {
  for (std::string_view rest = items.text(); !rest.empty();) {
    const std::size_t plain = std::min(rest.find('%'), rest.size());
    std::fwrite(rest.data(), 1, plain, stdout);
    rest.remove_prefix(plain);
    const std::size_t letter = rest.find_first_not_of("-+ #0123456789.*hlzjtqL", 1);
    if (letter == std::string_view::npos)
      return;
    print_conversion(rest.substr(0, letter + 1), items);
    rest.remove_prefix(letter + 1);
  }
}

status describe_assertion(item_reader items) {
  const char *condition = items.text();
  const char *file = items.text();
  return fail_at({file, static_cast<unsigned>(items.number())}, status::kernel, "a kernel's assertion failed: %s",
                 condition);
}

} // namespace

status drain(abi::spirv_log &log) {
  if (!has_records(log))
    return status::success;
  const std::span<std::uint64_t> used(log.words, std::min(log.used, abi::spirv_log::capacity));
  status outcome = status::success;
  for (std::span<const std::uint64_t> rest = used; !rest.empty();) {
    const auto length = static_cast<std::uint32_t>(rest.front());
    if (length == 0 || length > rest.size())
      break;
    const item_reader items(rest.subspan(1, length - 1));
    if ((rest.front() & abi::spirv_log::assertion_bit) == 0)
      print(items);
    else if (outcome == status::success)
      outcome = describe_assertion(items);
    rest = rest.subspan(length);
  }
  std::fflush(stdout);
  if (log.has_failed != 0 && outcome == status::success)
    outcome = fail(status::kernel, "a kernel has stopped at an assertion or a trap");
  else if (log.has_failed == 0 && log.used > abi::spirv_log::capacity)
    std::fputs("sheath: kernels printed more than 1 MiB between two waits, so some is missing\n", stderr);
  std::ranges::fill(used, 0);
  log.used = log.has_failed = 0;
  return outcome;
}

} // namespace sheath::runtime::opencl

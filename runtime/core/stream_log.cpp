#include <sheath/stream_log.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <span>
#include <sstream>
#include <string>
#include <utility>

namespace sheath::runtime {
namespace {

/// One work-item's output. The manipulators are those of the standard streams, so one of those does the formatting.
class formatter {
public:
  void add(const log_entry &entry) {
    switch (entry.kind) {
    case log_kind::text_part:
    case log_kind::text:
      return add_letters(entry);
    case log_kind::signed_integer:
      return add_signed(entry);
    case log_kind::unsigned_integer:
      return void(out_ << entry.bits);
    case log_kind::real:
      return void(out_ << std::bit_cast<double>(entry.bits));
    case log_kind::address:
      return void(out_ << reinterpret_cast<const void *>(entry.bits));
    case log_kind::manipulator:
      return apply(static_cast<manipulator>(entry.bits));
    case log_kind::precision:
      return void(out_.precision(static_cast<int>(entry.bits)));
    case log_kind::width:
      return void(out_.width(static_cast<int>(entry.bits)));
    }
  }

  std::string text() const { return out_.str() + letters_; }

private:
  void add_letters(const log_entry &entry) {
    const auto *first = reinterpret_cast<const char *>(&entry.bits);
    letters_.append(first, strnlen(first, sizeof entry.bits));
    if (entry.kind == log_kind::text)
      out_ << std::exchange(letters_, {});
  }

  /// A negative number's hexadecimal digits depend on its size.
  void add_signed(const log_entry &entry) {
    if (entry.bytes == 2)
      out_ << static_cast<std::int16_t>(entry.bits);
    else if (entry.bytes == 4)
      out_ << static_cast<std::int32_t>(entry.bits);
    else
      out_ << static_cast<std::int64_t>(entry.bits);
  }

  void apply(manipulator which) {
    static constexpr std::ios_base &(*standard[])(std::ios_base &) = {
        nullptr,      std::dec, std::hex,   std::oct,        std::noshowbase, std::showbase,    std::noshowpos,
        std::showpos, nullptr,  std::fixed, std::scientific, std::hexfloat,   std::defaultfloat};
    if (which == manipulator::endl)
      out_.put('\n');
    else if (which != manipulator::flush)
      out_ << standard[static_cast<int>(which)];
  }

  std::ostringstream out_;
  std::string letters_;
};

} // namespace

void print_log(stream_log &log) noexcept {
  const std::span entries(log.entries(), std::min(log.count, log.capacity));
  std::ranges::stable_sort(entries, {}, &log_entry::work_item);
  for (auto next = entries.begin(); next != entries.end();) {
    formatter one;
    for (const std::uint64_t work_item = next->work_item; next != entries.end() && next->work_item == work_item; ++next)
      one.add(*next);
    std::fputs(one.text().c_str(), stdout);
  }
  std::fflush(stdout);
  if (log.count > log.capacity)
    std::fputs("sheath: a sycl::stream was too small for its kernel's output, so some is missing\n", stderr);
}

} // namespace sheath::runtime

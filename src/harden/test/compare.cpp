#include "harden/test/compare.hpp"

#include "report/finding.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <charconv>
#include <cmath>
#include <cstring>

namespace sheath::harden {
namespace {

constexpr std::size_t most_differences = 10'000;

struct element_type {
  llvm::StringRef name;
  std::size_t size;
  long double (*read)(const char *);
};

template <class T>
constexpr element_type type_called(llvm::StringRef name) {
  return {name, sizeof(T), [](const char *bytes) -> long double {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return value;
          }};
}

constexpr element_type element_types[] = {type_called<std::uint8_t>("u8"),   type_called<std::int8_t>("i8"),
                                          type_called<std::uint16_t>("u16"), type_called<std::int16_t>("i16"),
                                          type_called<std::uint32_t>("u32"), type_called<std::int32_t>("i32"),
                                          type_called<std::uint64_t>("u64"), type_called<std::int64_t>("i64"),
                                          type_called<float>("f32"),         type_called<double>("f64")};

/// Takes a decimal number off the front of `text`. Digits that are part of a word, as in a hash, are no number.
std::optional<long double> take_number(llvm::StringRef &text) {
  const llvm::StringRef digits = text.substr(text.starts_with("-") ? 1 : 0);
  if (digits.empty() || !llvm::isDigit(digits.front()))
    return std::nullopt;
  long double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || (end != text.end() && llvm::isHexDigit(*end)) || digits.starts_with_insensitive("0x"))
    return std::nullopt;
  text = text.drop_front(end - text.begin());
  return value;
}

/// Takes a word, a run of blanks (whose length follows from the numbers' widths) or one other character.
llvm::StringRef take_piece(llvm::StringRef &text) {
  if (text.starts_with(" ")) {
    text = text.ltrim(' ');
    return " ";
  }
  const std::size_t word = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).size();
  const llvm::StringRef piece = text.take_front(std::max<std::size_t>(word, 1));
  text = text.substr(piece.size());
  return piece;
}

class comparer {
public:
  explicit comparer(const comparison_rules &rules) : rules_(rules) {}

  comparison texts(llvm::StringRef original, llvm::StringRef other) {
    const auto ours = lines_in(original);
    const auto theirs = lines_in(other);
    for (const auto [left, right] : llvm::zip(ours, theirs))
      note(left.first, left.second == right.second, [&] { return lines_agree(left.second, right.second); });
    if (ours.size() != theirs.size())
      note(ours.size() > theirs.size() ? ours[theirs.size()].first : original.count('\n') + 1, false);
    result_.unit = "line";
    return std::move(result_);
  }

  comparison arrays(llvm::StringRef original, llvm::StringRef other, const array_format &format) {
    if (original.size() != other.size() || original.size() < format.header ||
        original.take_front(format.header) != other.take_front(format.header) ||
        (original.size() - format.header) % format.size != 0)
      return bytes(original, other);
    for (std::size_t at = format.header; at < original.size(); at += format.size)
      note(result_.compared + 1, original.substr(at, format.size) == other.substr(at, format.size),
           [&] { return numbers_agree(format.read(original.data() + at), format.read(other.data() + at)); });
    result_.unit = "element";
    return std::move(result_);
  }

  comparison bytes(llvm::StringRef original, llvm::StringRef other) {
    for (const auto [left, right] : llvm::zip(original, other))
      note(result_.compared + 1, left == right);
    if (original.size() != other.size())
      note(result_.compared + 1, false);
    result_.unit = "byte";
    return std::move(result_);
  }

private:
  /// The lines that are not ignored, with their ends, each after its number.
  [[nodiscard]] std::vector<std::pair<std::size_t, llvm::StringRef>> lines_in(llvm::StringRef text) const {
    std::vector<std::pair<std::size_t, llvm::StringRef>> lines;
    for (std::size_t number = 1; !text.empty(); ++number) {
      const llvm::StringRef line = text.take_front(text.split('\n').first.size() + 1);
      text = text.drop_front(line.size());
      if (llvm::none_of(rules_.ignored, [&](const llvm::Regex &each) { return each.match(line.rtrim("\r\n")); }))
        lines.emplace_back(number, line);
    }
    return lines;
  }

  void note(std::size_t place, bool is_identical, llvm::function_ref<bool()> is_close = {}) {
    ++result_.compared;
    if (is_identical)
      return;
    result_.is_identical = false;
    if ((rules_.allowed.is_exact() || !is_close || !is_close()) && result_.different.size() < most_differences)
      result_.different.insert(place);
  }

  bool numbers_agree(long double original, long double other) {
    if (!std::isfinite(original) || !std::isfinite(other))
      return original == other || (std::isnan(original) && std::isnan(other));
    const long double error = std::abs(original - other);
    if (error > rules_.allowed.absolute + rules_.allowed.relative * std::abs(original))
      return false;
    result_.largest_error = std::max(result_.largest_error, static_cast<double>(error));
    return true;
  }

  bool lines_agree(llvm::StringRef original, llvm::StringRef other) {
    while (!original.empty() && !other.empty()) {
      const std::optional<long double> left = take_number(original);
      const std::optional<long double> right = take_number(other);
      if (left && right ? !numbers_agree(*left, *right) : left || right || take_piece(original) != take_piece(other))
        return false;
    }
    return original.empty() && other.empty();
  }

  const comparison_rules &rules_;
  comparison result_;
};

} // namespace

llvm::Expected<array_format> parse_array_format(llvm::StringRef text) {
  const auto [pattern, rest] = text.rsplit('=');
  const auto [name, header] = rest.split('@');
  const auto *type = llvm::find_if(element_types, [&](const element_type &each) { return each.name == name; });
  const std::optional<llvm::GlobPattern> files = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  std::size_t skipped = 0;
  if (type == std::end(element_types) || !files || (rest.contains('@') && header.getAsInteger(10, skipped)))
    return report::refusal("usage", "--test-array '" + text +
                                        "' is not FILES=TYPE or FILES=TYPE@HEADER_BYTES, with a type of u8 to u64, "
                                        "i8 to i64, f32 or f64");
  return array_format{*files, skipped, type->size, type->read};
}

comparison compare(llvm::StringRef name, llvm::StringRef original, llvm::StringRef other,
                   const comparison_rules &rules) {
  comparer both(rules);
  for (const array_format &format : rules.arrays)
    if (format.files.match(name) || format.files.match(llvm::sys::path::filename(name)))
      return both.arrays(original, other, format);
  const auto is_control = [](unsigned char c) { return c < ' ' && !llvm::isSpace(c) && c != '\b' && c != '\x1b'; };
  return llvm::any_of(original, is_control) ? both.bytes(original, other) : both.texts(original, other);
}

} // namespace sheath::harden

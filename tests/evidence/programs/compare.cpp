#include "harden/test/compare.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace {

using namespace sheath::harden;
using places = std::set<std::size_t>;

places differences(llvm::StringRef original, llvm::StringRef other, tolerance allowed = {}) {
  return compare("output", original, other, {.allowed = allowed}).different;
}

std::string bytes_of(std::initializer_list<float> values) {
  return {reinterpret_cast<const char *>(values.begin()), values.size() * sizeof(float)};
}

TEST(compare, without_a_tolerance_text_must_be_equal) {
  EXPECT_EQ(differences("a\n1.0\n", "a\n1.0\n"), places{});
  EXPECT_EQ(differences("a\n1.0\n", "a\n1.00\n"), places{2});
  EXPECT_EQ(differences("a\n", "a"), places{1});
}

TEST(compare, a_missing_or_added_line_differs) {
  EXPECT_EQ(differences("a\nb\n", "a\n", {1, 1}), places{2});
  EXPECT_EQ(differences("a\n", "a\nb\n", {1, 1}), places{2});
}

TEST(compare, numbers_agree_within_the_tolerance) {
  EXPECT_EQ(differences("x=100.0, y= -1e-9\n", "x=100.9, y=  2e-9\n", {0.01, 1e-8}), places{});
  EXPECT_EQ(differences("x=100.0\n", "x=101.1\n", {0.01, 0}), places{1});
  EXPECT_EQ(differences("x=100.0\n", "y=100.0\n", {0.01, 0}), places{1});
  EXPECT_EQ(differences("1.0\n", "nan\n", {1, 1}), places{1});
  EXPECT_EQ(differences("1.0\n", "-1.0\n", {0.5, 0}), places{1});
}

TEST(compare, digits_in_a_word_or_a_hash_are_no_number) {
  EXPECT_EQ(differences("kernel1000\n", "kernel1001\n", {0.01, 0}), places{1});
  EXPECT_EQ(differences("1000ab\n", "1001ab\n", {0.01, 0}), places{1});
  EXPECT_EQ(differences("0x1000\n", "0x1001\n", {0.01, 0}), places{1});
}

TEST(compare, ignored_lines_keep_the_others_numbers) {
  comparison_rules rules;
  rules.ignored.emplace_back("ms$");
  EXPECT_EQ(compare("output", "1 ms\r\na\n", "2 ms\r\n3 ms\nb\n", rules).different, places{2});
}

TEST(compare, a_binary_file_is_numbers_only_when_it_is_declared_so) {
  comparison_rules rules{.allowed = {0.01, 0}};
  const std::string original = bytes_of({1, NAN, 3, INFINITY});
  EXPECT_FALSE(compare("out/a.bin", original, bytes_of({1.001, NAN, 3, INFINITY}), rules).different.empty());
  rules.arrays.push_back(llvm::cantFail(parse_array_format("*.bin=f32")));
  EXPECT_EQ(compare("out/a.bin", original, bytes_of({1.001, -NAN, 3, INFINITY}), rules).different, places{});
  EXPECT_EQ(compare("out/a.bin", original, bytes_of({1, 2, 4, -INFINITY}), rules).different, (places{2, 3, 4}));
  EXPECT_EQ(compare("out/a.bin", original, bytes_of({1, NAN, 3}), rules).different, places{13});
}

} // namespace

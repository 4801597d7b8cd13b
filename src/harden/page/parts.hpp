// The parts of the page, and what they share.
#pragma once

#include "harden/evidence/evidence.hpp"
#include "report/html/markup.hpp"

namespace sheath::harden::page {

using namespace report::html;

enum class side { input, output };

/// Makes the links to the lines of the listing.
class places {
public:
  explicit places(const evidence &shown);

  /// The id of a line in the listing, or an empty string if it is not there.
  [[nodiscard]] std::string id_of(const report::location &where, side in = side::output) const;

  /// Such as `kernels.cpp:12`.
  [[nodiscard]] markup link(const report::location &where, side in = side::output) const;

private:
  struct listed_file {
    std::size_t number = 0;
    std::size_t lines = 0;
  };
  std::map<std::pair<side, std::string>, listed_file> files_;
};

/// A word such as `proved` or `violated`, in its colour.
markup badge(llvm::StringRef word);

/// Such as `3 kernels`.
std::string counted(std::size_t count, llvm::StringRef noun);

/// Such as `921,600`.
std::string grouped(std::uint64_t number);

markup verdict(const evidence &shown);
markup findings(const evidence &shown, const places &at);
markup rule_table(const evidence &shown);
markup deviations(const evidence &shown, const places &at);
markup kernels(const evidence &shown, const places &at);
markup memory(const evidence &shown, const places &at);
markup drawing(const timeline &steps, const places &at);
markup test_results(const test_record &test);
markup changes(const evidence &shown, const places &at);
markup listing(const evidence &shown, const places &at);
markup provenance(const evidence &shown);
markup style_sheet();

} // namespace sheath::harden::page

// All that an assessor is shown of one hardening. Nothing in it depends on the time, the machine or the folders.
#pragma once

#include "harden/evidence/timeline.hpp"
#include "harden/test/test.hpp"
#include "rewrite/output.hpp"
#include "rules/check.hpp"

namespace sheath::harden {

/// Names and values, in the order in which they are shown.
using facts = std::vector<std::pair<std::string, std::string>>;

/// Files are named by their path from the root of the input, or of the output, which mirrors it.
struct evidence {
  const rewrite::tree &input;
  const rewrite::tree &output;
  const rules::results &checked; ///< its places are in the output
  const test_record &test;
  timeline steps{};
  std::vector<report::finding> notes{}; ///< the rewriters'; their places are in the input
  facts settings{};
  facts tools{};
  facts input_digests{};
  facts output_digests{};

  /// Those of the rules and of the test, which decide the verdict.
  [[nodiscard]] std::vector<report::finding> findings() const;
};

/// A place as evidence names it. One in Sheath's own headers starts with `<sheath>/`, and one in any other file
/// outside the program has only that file's name.
report::location portable_place(report::location where, const rewrite::tree &program);

/// Adds the tools' versions, the sources' flags and the files' digests.
void add_provenance(evidence &shown);

/// The files of `DIR/evidence`.
rewrite::output_files files_of(const evidence &shown);

} // namespace sheath::harden

// Reading the YAML files that users write, with every mistake reported at its line.
#pragma once

#include "report/finding.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

namespace sheath::report {

class yaml_reader {
public:
  using visitor = llvm::function_ref<void(llvm::StringRef key, llvm::yaml::Node &value, const location &where)>;

  /// `rule` is the id of its refusals, and `kind` a noun such as `a file of deviations`.
  yaml_reader(std::string path, std::string rule, std::string kind);
  yaml_reader(const yaml_reader &) = delete;

  /// Visits the keys of the file's one document, but for its `version`. Fails with all that was refused meanwhile.
  llvm::Error read_document(unsigned version, std::vector<llvm::StringRef> known, visitor visit);

  /// Visits the keys of a mapping, and returns those that it has met.
  llvm::StringSet<> read_keys(llvm::yaml::Node &node, llvm::ArrayRef<llvm::StringRef> known, visitor visit);

  std::string text_of(llvm::yaml::Node &node, const location &where);
  [[nodiscard]] location place_of(const llvm::yaml::Node &node) const;
  void refuse(location where, const llvm::Twine &message);

  std::vector<finding> refusals;

private:
  std::string path_, rule_, kind_;
  llvm::SourceMgr sources_;
};

} // namespace sheath::report

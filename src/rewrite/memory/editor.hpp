// Collects the edits of a change of memory model, the notes that list them, and the helper functions that they call.
#pragma once

#include "rewrite/memory/statements.hpp"

namespace sheath::rewrite::memory {

class editor {
public:
  editor(const survey &program, bool uses_managed) : program_(program), uses_managed_(uses_managed) {}

  void replace(const span &where, pieces text, const std::string &reason);
  void add_before(const statement &at, pieces text, const std::string &reason);
  void add_after(const statement &at, pieces text, const std::string &reason);

  /// Makes a call do nothing and succeed. Its statement goes too, if that does nothing else.
  void remove(const site &call, const std::string &reason);

  /// Returns `name`, and sees that the file of `where`, as part of `user`, has that helper.
  std::string helper(llvm::StringRef name, const span &where, const clang::ASTContext &user);

  /// A name like `wanted` that the program does not have. The variable declared at `owner` always gets the same.
  std::string new_name(const std::string &wanted, const span &owner);

  void note(llvm::StringRef rule, report::location where, const std::string &message);
  void note(llvm::StringRef rule, const site &at, const std::string &message);

  changes finish() &&;

private:
  struct neighbours {
    std::vector<edit> before{}, after{};
    bool needs_braces = false;
  };

  void add_helpers();

  const survey &program_;
  bool uses_managed_;
  changes made_;
  std::map<span, neighbours> added_;
  std::map<std::string, span> names_;
  std::map<std::string, std::set<std::string>> helpers_; ///< by file
  bool has_plain_users_ = false; ///< a file that is not CUDA calls a helper, so that one of the CUDA files defines it
};

} // namespace sheath::rewrite::memory

// What the syntax trees say about the program's text. Facts are keyed by where a token is spelled, so a header, a macro
// or a template has one set of them however often it is used. All later work is on tokens.
#pragma once

#include "report/finding.hpp"
#include "rewrite/tokens.hpp"
#include "rewrite/tree.hpp"

#include <llvm/ADT/StringSet.h>

namespace clang {
class ASTUnit;
}

namespace sheath::rewrite::migrate {

/// A token: its file, and the offset at which it begins.
using place = std::pair<std::string, unsigned>;

/// What a name that CUDA also has turned out to mean.
struct name_use {
  bool is_cudas = false;
  bool is_own = false;              ///< the user's, or the C++ library's
  std::set<std::string> operands{}; ///< for maths, the types that it was computed in; "" for mixed ones
  bool converts = false;            ///< for maths, whether an argument had another type
};

/// Memory that CUDA lets a function name, and that SYCL must pass to it.
struct storage {
  enum class kind { local, dynamic, global, managed } where = kind::local;
  std::string name{};
  std::string scope{};     ///< the namespaces around it, each followed by `::`
  std::string reference{}; ///< for one at namespace scope, a reference to its type with `@` for the name
  std::uint64_t size = 0;  ///< the largest over a template's instances
  std::uint64_t alignment = 1;
  bool is_extern = false;
  std::string arguments{}; ///< for an instance of a variable template, its arguments

  /// For a `__shared__` variable in a template: the instances that one kernel holds at once, each as the condition on
  /// the template's parameters that only it meets.
  std::set<std::set<std::string>> held_together{};
};

/// A variable template's name, where it is declared or used.
struct template_use {
  std::set<std::string> storages{};
  place last{}; ///< the `>` of a use
  bool on_device = false;
};

/// A type, constant or function of CUDA's, as migrated code would spell it.
struct entity {
  enum class kind { type, constant, function } what = kind::type;
  std::string result{};
  std::vector<std::string> parameters{};

  auto operator<=>(const entity &) const = default;
};

/// All functions that share some text, and so must get the same new parameters: the declarations of one, a template's
/// instances and specialisations, and whatever one call can reach. A lambda in a device function is one too.
struct function {
  std::string name{};
  bool is_kernel = false;
  bool needs_item = false;
  bool needs_warps = false;
  bool asks_for_item = false; ///< because it cannot take parameters
  bool runs_on_host = false;  ///< host code calls it too
  bool crosses_files = false; ///< called where it is not defined
  std::set<std::string> storages{};
  std::set<std::string> callees{};
  std::set<std::string> local_references{};    ///< for a lambda, the `__shared__` variables around it that it names
  std::map<place, std::string> unless_plain{}; ///< refusals that apply if it needs any new parameter
};

struct variable_declaration {
  std::string storage{};
  bool is_first = false; ///< in its source file
};

struct call {
  std::string callee{};
  bool is_resolved = false; ///< false in a template that is never instantiated
  bool on_host = false, on_device = false;
};

struct launch_argument {
  std::string parameter{};
  std::string conversion{}; ///< the type that the host converts it to, if any
  bool is_literal = false;
  bool by_reference = false;
};

struct launch {
  call target{};
  std::vector<launch_argument> arguments{};
  bool in_template = false;
  unsigned settings = 0;     ///< how many stand between the angle brackets
  bool may_have_rows = true; ///< the size of its blocks is not a plain number
  std::string source{};      ///< the file that was being compiled when it was last seen
  std::optional<std::string>
      instance{}; ///< template arguments that tell its instances apart; none if it cannot be named
};

/// The name of a kernel, where it is not launched.
struct kernel_value {
  std::string kernel{};
  place end{};                           ///< the last token of the name and its template arguments
  std::vector<std::string> parameters{}; ///< their names; none if its instances differ in their number
};

struct facts {
  llvm::StringSet<> words{};          ///< every identifier in the program's text
  llvm::StringSet<> cuda_names{};     ///< those that only CUDA declares or defines
  llvm::StringSet<> declared_names{}; ///< those that the user does, but for `storages` at namespace scope
  llvm::StringSet<> macro_names{};
  llvm::StringSet<> use_overloads{}; ///< the sources that call CUDA's `min` or `max`
  std::map<place, name_use> names{};
  std::set<place> template_arguments{}; ///< the commas before these separate no arguments of a call

  /// For each time that a file was read, the ranges that the preprocessor skipped.
  std::map<std::string, std::vector<std::vector<std::pair<unsigned, unsigned>>>> skipped{};

  std::map<std::string, std::string> same_function{}; ///< leads from a key to the one that stands for all like it
  std::map<std::string, function> functions{};
  std::map<std::string, storage> storages{};
  std::map<place, std::string> declarations{}; ///< by the `(` of the parameters
  std::map<place, std::string>
      holders{}; ///< by the `{` of a class without data, whose conversions get what they need as fields
  std::map<place, std::string> constructions{};      ///< of such a class, by the `)` or by the variable's name
  std::map<place, std::string> lambdas{};            ///< by the `]`
  std::map<place, call> calls{};                     ///< by the `)`
  std::map<place, launch> launches{};                ///< by the `>>>`
  std::set<place> pointer_launches{};                ///< by the `>>>`
  std::map<place, kernel_value> kernel_values{};     ///< by the name
  std::map<place, variable_declaration> variables{}; ///< by the name
  std::map<place, std::pair<std::string, bool>>
      references{}; ///< to a storage at namespace scope; whether on the device

  std::map<place, template_use> template_declarations{};
  std::map<place, template_use> template_references{};

  std::map<std::string, std::map<std::string, std::set<entity>>> entities{}; ///< by name, and then by source
  std::set<std::string> kept_names{}; ///< CUDA's names that stay in the text, and need a declaration
  bool asks_for_item = false;         ///< somewhere that has no parameter for it

  std::map<place, std::string> obstacles{}; ///< what cannot be translated, and what to do
  std::set<place> in_macros{};              ///< where it would help to write out the macro
  llvm::StringSet<> constant_tables{};      ///< the device variables that stay C++ constants

  bool is_active(const place &token) const;
  std::string leader(std::string key) const;
  void unite(const std::string &one, const std::string &other);
};

/// Adds what one parse shows. `words` are those of its source and of the headers that it may include.
void gather_names(clang::ASTUnit &unit, const llvm::StringSet<> &words, facts &known);
void gather_functions(clang::ASTUnit &unit, facts &known);

} // namespace sheath::rewrite::migrate

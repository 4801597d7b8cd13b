// `sheath spaces`: the types of a file's functions and its variants, in the words of its language.
#pragma once

#include "ir/kernel.hpp"
#include "report/render.hpp"

namespace sheath::spaces {

/// A pointer, as the user would write it, and the spaces and row variables that it may lead to.
struct typed_name {
  std::string name;
  std::vector<std::string> spaces;

  auto operator<=>(const typed_name &) const = default;
};

struct signature {
  std::vector<typed_name> parameters{};
  std::vector<typed_name> results{}; ///< one without a name, or the members of a struct
  std::vector<typed_name> stores{};  ///< what it writes into its caller's pointers

  auto operator<=>(const signature &) const = default;
};

struct explained_function {
  report::location where{};
  std::string name{};
  bool is_kernel = false;
  signature principal{};
  std::set<signature> instances{};                      ///< for the spaces that kernels call it with
  std::set<std::pair<unsigned, typed_name>> variants{}; ///< its variables, each with its line
};

struct explanation {
  std::vector<explained_function> functions{};
  std::vector<report::finding> findings{};
  /// Loads, stores, atomics and each side of a copy that a kernel may make. Those resolved have one space in each call.
  std::size_t accesses = 0, resolved = 0;
};

/// Adds what there is to say of a program from `frontend::compile_functions`.
void explain(const ir::program &program, explanation &into);

report::result to_report(explanation found);

} // namespace sheath::spaces

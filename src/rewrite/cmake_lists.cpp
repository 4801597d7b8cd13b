#include "rewrite/cmake_lists.hpp"

#include "frontend/cuda/nvcc_flags.hpp"
#include "frontend/toolchain.hpp"
#include "rewrite/tokens.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite {
namespace {

constexpr llvm::StringLiteral cuda_project = R"(project(rewritten LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
link_libraries(CUDA::cudart_static)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
)";

constexpr llvm::StringLiteral sycl_project = R"(project(rewritten LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL IntelLLVM)
  add_compile_options(-fsycl -fp-model=precise)
  add_link_options(-fsycl)
endif()
)";

/// Escapes what CMake would otherwise read as more than text, inside quotes.
std::string escaped(llvm::StringRef text) {
  std::string result;
  for (const char c : text) {
    if (llvm::StringRef("\\\"$;").contains(c))
      result += '\\';
    result += c;
    if (result.ends_with("\\$<"))
      result.insert(result.size() - 2, "$<1:").insert(result.size() - 1, ">");
  }
  return result;
}

std::string quoted(llvm::StringRef text) { return '"' + escaped(text) + '"'; }

std::string options_of(const tree &program, const frontend::source &input) {
  std::string options;
  for (const compile_word &word : compile_words(program, input))
    options +=
        word.is_in_output ? " \"${CMAKE_CURRENT_SOURCE_DIR}/" + escaped(word.text) + '"' : " " + quoted(word.text);
  return frontend::cuda::is_foreign_c(input) ? options + " $<$<CXX_COMPILER_ID:IntelLLVM>:-fno-sycl>" : options;
}

std::string target_name(llvm::StringRef wanted, std::set<std::string> &taken) {
  std::string name = wanted.str();
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c) && c != '-'; }, '_');
  while (!taken.insert(name).second)
    name += "_app";
  return name;
}

/// An executable for each target that has a `main`. A file of no known target is a target of its own.
std::string targets_of(const tree &program, const std::map<std::string, const frontend::source *> &sources) {
  std::map<std::string, std::set<std::string>> members;
  std::set<std::string> executables;
  for (const auto &[name, input] : sources) {
    std::vector<std::string> targets = flag_values(*input, "-o");
    if (targets.empty())
      targets.push_back(name + ".");
    for (const std::string &target : targets) {
      members[target].insert(name);
      if (defines_main(program.files.at(input->path).text))
        executables.insert(target);
    }
  }
  std::set<std::string> shared;
  for (const auto &[target, names] : members)
    if (!executables.contains(target))
      shared.insert(names.begin(), names.end());
  const auto with_shared = [&](std::set<std::string> names) {
    names.insert(shared.begin(), shared.end());
    return llvm::join(llvm::map_range(names, [](const std::string &name) { return quoted(name); }), " ") + ")\n";
  };

  std::set<std::string> taken{"all", "clean", "help", "install", "test"};
  std::string text = executables.empty() ? "add_library(rewritten " + with_shared({}) : "";
  for (const llvm::StringRef target : executables) {
    const llvm::StringRef name =
        target.ends_with(".") ? llvm::sys::path::stem(target.drop_back()) : llvm::sys::path::filename(target);
    text += "add_executable(" + target_name(name, taken) + " " + with_shared(members[target.str()]);
  }
  return text;
}

} // namespace

bool defines_main(const std::string &text) {
  const token_list tokens(text);
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (tokens.matches(i, "int main (") || tokens.matches(i, "int32_T main (") || tokens.matches(i, "auto main ("))
      return true;
  return false;
}

std::vector<compile_word> compile_words(const tree &program, const frontend::source &input) {
  std::vector<compile_word> words;
  for (const llvm::StringRef flag : {"-D", "-U", "-ffp-contract="})
    for (const std::string &value : flag_values(input, flag))
      words.push_back({flag.str() + value});
  for (const std::string &flag : input.flags)
    if (llvm::is_contained({"-fsigned-char", "-funsigned-char", "-fwrapv", "-fno-strict-aliasing", "-fopenmp"}, flag))
      words.push_back({flag});
  if (frontend::cuda::is_foreign_c(input))
    llvm::append_values(words, compile_word{"-xc"}, compile_word{"-std=gnu17"});
  for (const llvm::StringRef flag : {"-I", "-iquote", "-isystem", "-include"})
    for (const std::string &value : flag_values(input, flag)) {
      const std::string path = absolute_path(value, input.directory);
      if (frontend::cuda::is_toolkit_folder(path) || flag.str() + value == frontend::cuda::stand_in_headers_flag())
        continue;
      const bool mirrored = (path + "/").starts_with(program.root + "/") && flag != "-isystem";
      words.push_back({flag.str()});
      words.push_back({mirrored ? program.relative(path) : path, mirrored});
    }
  return words;
}

std::string cmake_lists(const tree &program) {
  std::string text = "# Written by Sheath.\ncmake_minimum_required(VERSION 3.20)\n";
  if (llvm::any_of(program.sources, [](const auto &input) { return input.language == ir::language::cuda; }))
    text += cuda_project;
  else
    text += "if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})\n  find_program(CMAKE_CXX_COMPILER sheath++ PATHS " +
            quoted(frontend::installed("bin")) + " REQUIRED)\nendif()\n" + sycl_project.str();
  text += "if(NOT CMAKE_BUILD_TYPE)\n  add_compile_options(-O2)\nendif()\n\n";

  if (llvm::any_of(program.sources, [](const auto &input) { return llvm::is_contained(input.flags, "-fopenmp"); }))
    text += "add_link_options($<HOST_LINK:-fopenmp>)\n";
  std::map<std::string, const frontend::source *> sources;
  for (const frontend::source &input : program.sources)
    sources.emplace(program.relative(input.path), &input);
  for (const auto &[name, input] : sources) {
    if (const std::string options = options_of(program, *input); !options.empty())
      text += "set_property(SOURCE " + quoted(name) + " PROPERTY COMPILE_OPTIONS" + options + ")\n";
    if (name.ends_with(".c"))
      text += "set_property(SOURCE " + quoted(name) + " PROPERTY LANGUAGE CXX)\n";
  }
  return text + targets_of(program, sources);
}

} // namespace sheath::rewrite

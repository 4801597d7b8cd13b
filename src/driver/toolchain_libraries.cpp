#include "driver/toolchain_libraries.hpp"

#include "frontend/toolchain.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace sheath::driver {
namespace {

namespace fs = llvm::sys::fs;

bool names_library_in(llvm::StringRef folder, llvm::StringRef word) {
  if (word == "-lstdc++" || word == "-lgcc_s")
    return false;
  if (word.consume_front("-l:"))
    return fs::exists(folder + "/" + word);
  if (word.consume_front("-l"))
    return fs::exists(folder + "/lib" + word + ".so");
  const llvm::StringRef name = llvm::sys::path::filename(word);
  return name.contains(".so") && fs::equivalent(word, folder + "/" + name);
}

} // namespace

void detach_from_toolchain(clang::driver::Command &link) {
  const std::string programs = llvm::sys::path::parent_path(frontend::clang_path()).str();
  const std::string libraries = programs + "/../lib"; // as Clang's configuration file spells it
  llvm::opt::ArgStringList words = link.getArguments();
  if (llvm::any_of(words, [&](llvm::StringRef word) { return names_library_in(libraries, word); }))
    return;
  const auto search_path = std::ranges::adjacent_find(
      words, [&](llvm::StringRef option, llvm::StringRef value) { return option == "-rpath" && value == libraries; });
  if (search_path != words.end())
    words.erase(search_path, search_path + 2);

  const auto is_own_folder = [&](llvm::StringRef word) { return word.starts_with("-L" + libraries + "/"); };
  const auto with_shared = llvm::find_if(words, [&](llvm::StringRef word) {
    return is_own_folder(word) && fs::exists(word.drop_front(2) + "/libstdc++.so");
  });
  if (with_shared != words.end())
    std::rotate(llvm::find_if(words, is_own_folder), with_shared, with_shared + 1);
  link.replaceArguments(words);
}

} // namespace sheath::driver

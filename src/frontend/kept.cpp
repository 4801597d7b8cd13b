#include "frontend/kept.hpp"

#include "cache/archive.hpp"
#include "cache/inputs.hpp"
#include "cache/store.hpp"
#include "frontend/contract/specification.hpp"
#include "frontend/parse.hpp"
#include "frontend/syntax_file.hpp"
#include "frontend/toolchain.hpp"
#include "report/files.hpp"

#include <clang/Basic/Version.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/Process.h>

namespace sheath::frontend {
namespace {

constexpr std::size_t fewest_files = 4;

std::string key_of(llvm::StringRef product, const source &input) {
  std::string key = cache::pack(product, input, report::current_folder(), installed(""), clang::getClangFullVersion());
  for (const char *name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    key += cache::pack(llvm::sys::Process::GetEnv(name));
  return key;
}

/// What `make` gives, or gave when the files that it looked at were the same.
llvm::Expected<std::string> through_cache(const std::string &key,
                                          llvm::function_ref<llvm::Expected<std::string>()> make,
                                          llvm::function_ref<bool(llvm::StringRef)> is_whole = nullptr) {
  if (const std::optional<std::string> found = cache::find(key)) {
    llvm::StringRef log, result;
    cache::unpacker{*found}(log, result);
    if (cache::is_unchanged(log) && (!is_whole || is_whole(result)))
      return result.str();
  }
  const cache::input_log log;
  llvm::Expected<std::string> result = make();
  if (result)
    cache::keep(key, cache::pack(log.packed(), *result));
  return result;
}

std::string pack_program(const ir::program &program) {
  const auto &[context, module, language, kernels, uninstantiated] = program;
  return cache::pack(bitcode_of(*module), cache::pack(language, kernels, uninstantiated));
}

llvm::Expected<ir::program> unpack_program(llvm::StringRef bytes) {
  llvm::StringRef bitcode, rest;
  cache::unpacker{bytes}(bitcode, rest);
  ir::program program{.context = std::make_unique<llvm::LLVMContext>()};
  if (llvm::Error error = llvm::parseBitcodeFile({bitcode, ""}, *program.context).moveInto(program.module))
    return error;
  cache::unpacker(rest, program.module.get())(program.source_language, program.kernels, program.uninstantiated);
  return program;
}

/// A syntax tree is too large to be read whole each time, so it has a file of its own.
struct kept_tree {
  std::string path{};
  std::uint64_t size = 0;
  std::vector<std::uint64_t> declarations{};
};

bool is_on_disk(llvm::StringRef packed) {
  const auto tree = cache::unpacker(packed).next<kept_tree>();
  std::uint64_t size = 0;
  return !llvm::sys::fs::file_size(tree.path, size) && size == tree.size;
}

llvm::Expected<std::string> write_tree(const source &input) {
  llvm::Expected<syntax_file> made = make_syntax_file(input);
  if (!made)
    return made.takeError();
  const kept_tree tree{cache::path_for(made->bytes), made->bytes.size(), std::move(made->declarations)};
  if (llvm::Error error = report::write_file(tree.path, made->bytes))
    return error;
  return cache::pack(tree);
}

} // namespace

bool is_worth_keeping(llvm::ArrayRef<source> sources, const overlay &in_memory) {
  return cache::is_enabled() && in_memory.empty() && sources.size() >= fewest_files;
}

llvm::Expected<ir::program> kept_kernels(const source &input) {
  llvm::Expected<std::string> bytes = through_cache(key_of("kernels", input), [&]() -> llvm::Expected<std::string> {
    llvm::Expected<ir::program> program = contract::compile(input);
    if (!program)
      return program.takeError();
    return pack_program(*program);
  });
  if (!bytes)
    return bytes.takeError();
  if (auto program = llvm::expectedToOptional(unpack_program(*bytes)))
    return std::move(*program);
  return contract::compile(input);
}

llvm::Expected<std::unique_ptr<clang::ASTUnit>> kept_syntax(const source &input) {
  const auto make = [&] { return write_tree(input); };
  if (const auto bytes = llvm::expectedToOptional(through_cache(key_of("syntax", input), make, is_on_disk))) {
    const auto tree = cache::unpacker(*bytes).next<kept_tree>();
    if (std::unique_ptr<clang::ASTUnit> unit = open_syntax_file(input, tree.path, tree.declarations))
      return unit;
  }
  return parse(input);
}

std::string bitcode_of(const llvm::Module &module) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  llvm::WriteBitcodeToFile(module, out, true); // with the order of uses, which a proof's guesses may follow
  return bytes;
}

} // namespace sheath::frontend

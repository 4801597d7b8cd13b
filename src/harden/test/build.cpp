#include "harden/test/build.hpp"

#include "report/temporary.hpp"
#include "rewrite/cmake_lists.hpp"
#include "rewrite/output.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

namespace sheath::harden {
namespace {

using words = std::vector<std::string>;

struct tool_result {
  bool succeeded = false;
  std::string printed{};
};

tool_result run_tool(const words &command) {
  llvm::Expected<report::temporary_folder> folder = report::make_temporary_folder();
  if (!folder)
    return {false, llvm::toString(folder.takeError())};
  const std::string log = **folder + "/log";
  tool_result result;
  result.succeeded = llvm::sys::ExecuteAndWait(command.front(), llvm::to_vector_of<llvm::StringRef>(command),
                                               std::nullopt, {"", log, log}, 0, 0, &result.printed) == 0;
  if (const auto text = llvm::MemoryBuffer::getFile(log))
    result.printed += (*text)->getBuffer().take_front(2000).rtrim();
  return result;
}

/// One of Clang's words as nvcc takes it, which splits lists at commas.
words for_nvcc(llvm::StringRef word) {
  if (word == "-iquote")
    return {"-I"};
  if (word == "-ffp-contract=off")
    return {"-fmad=false", "-Xcompiler", word.str()};
  if (word.starts_with("-f") || word.starts_with("-std=gnu"))
    return {"-Xcompiler", word.str()};
  return {llvm::join(llvm::split(word, ','), "\\,")};
}

words compile_command(const rewrite::tree &program, const frontend::source &input, const std::string &folder) {
  const bool is_nvcc = has_cuda(program);
  words command{"-O2", "-c"};
  std::string language = input.language == ir::language::cuda ? "cu" : "c++";
  for (const rewrite::compile_word &word : rewrite::compile_words(program, input)) {
    const std::string text = word.is_in_output ? folder + "/" + word.text : word.text;
    if (text == "-xc")
      language = "c";
    else
      llvm::append_range(command, is_nvcc ? for_nvcc(text) : words{text});
  }
  if (is_nvcc && language != "c") {
    const words standards = rewrite::flag_values(input, "-std=");
    llvm::append_values(command, "-arch=native", "-rdc=true", "--expt-relaxed-constexpr",
                        !standards.empty() && standards.back().ends_with("20") ? "-std=c++20" : "-std=c++17");
  }
  const std::string path = folder + "/" + program.relative(input.path);
  llvm::append_values(command, "-x", language, path, "-o", path + ".o");
  return command;
}

} // namespace

bool has_cuda(const rewrite::tree &program) {
  return llvm::any_of(program.sources, [](const auto &input) { return input.language == ir::language::cuda; });
}

std::string cuda_tool_version(const std::string &path) {
  const tool_result asked = run_tool({path, "--version"});
  llvm::SmallVector<llvm::StringRef, 2> found;
  return llvm::Regex(", V([0-9.]+)").match(asked.printed, &found) ? found[1].str() : "unknown";
}

llvm::Expected<std::string> build(const rewrite::tree &program, const std::string &compiler,
                                  const std::string &folder) {
  if (llvm::Error error = rewrite::write_tree(program, folder))
    return error;
  const std::string executable = folder + ".program";
  std::vector<words> commands;
  words link{"-o", executable};
  for (const frontend::source &input : program.sources)
    link.push_back(commands.emplace_back(compile_command(program, input, folder)).back());
  for (const llvm::StringRef flag : {"-L", "-l"})
    for (const std::string &value : rewrite::flag_values(program.sources.front(), flag))
      if (has_cuda(program) || !value.starts_with("cuda"))
        link.push_back(flag.str() + value);
  if (has_cuda(program))
    link.emplace_back("-arch=native");
  commands.push_back(std::move(link));

  for (words &command : commands) {
    for (const llvm::StringRef word : command)
      if (has_cuda(program) &&
          (word.find_first_of("$`") != llvm::StringRef::npos || (!word.starts_with("-D") && word.contains('"'))))
        return report::refusal("test.build", "nvcc would have a shell expand '" + word +
                                                 "'; rename it, or define the macro in a header");
    command.insert(command.begin(), compiler);
    if (const tool_result ran = run_tool(command); !ran.succeeded)
      return report::refusal("test.build", "a program for the back-to-back test does not build:\n" + ran.printed);
  }
  return executable;
}

} // namespace sheath::harden

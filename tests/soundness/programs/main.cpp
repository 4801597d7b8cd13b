// random-kernels FOLDER FIRST_SEED FILES KERNELS_PER_FILE
// Has the `sheath` on the PATH verify files of random kernels, and compares its verdicts with an enumeration. Each kernel
// with a wrong verdict is left in FOLDER, in a file of its own.
#include "kernel.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace soundness {
namespace {

using llvm::formatv;

constexpr const char *properties[] = {"race", "divergence", "bounds"};
constexpr const char *truth_names[] = {"holds", "open", "broken"};

struct tally {
  std::map<std::string, int> counts; ///< by property, truth and verdict
  int kernels = 0;
  int wrong = 0;
};

std::vector<std::string> options_for(const setting &launch) {
  if (launch.is_symbolic)
    return {};
  return {formatv("--grid={0},{1}", launch.groups[0], launch.groups[1]),
          formatv("--block={0},{1}", launch.items[0], launch.items[1])};
}

/// The `kernels` of the output, or none if there was a failure.
llvm::json::Array verify(const std::string &path, const setting &launch) {
  const std::vector<std::string> options = options_for(launch);
  std::vector<llvm::StringRef> words{"sheath", "verify", "--format=json", path};
  llvm::append_range(words, options);
  const std::string output = path + ".json";
  llvm::sys::ExecuteAndWait(*llvm::sys::findProgramByName("sheath"), words, std::nullopt,
                            {std::nullopt, output, std::nullopt});
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse((*llvm::MemoryBuffer::getFile(output))->getBuffer());
  std::filesystem::remove(output);
  if (!parsed) {
    llvm::consumeError(parsed.takeError());
    return {};
  }
  llvm::json::Array *kernels = parsed->getAsObject()->getArray("kernels");
  return kernels != nullptr ? std::move(*kernels) : llvm::json::Array();
}

void check_file(const std::string &folder, std::uint64_t seed, std::size_t count, tally &total) {
  const setting launch = random_setting(seed);
  const std::string extension = launch.is_opencl ? ".cl" : ".cu";
  std::vector<std::string> sources;
  std::vector<truths> expected;
  for (std::size_t index = 0; index < count; ++index) {
    const kernel code = random_kernel(launch, seed << 20 | index);
    sources.push_back(source_of(code, launch, formatv("k{0}_{1}", seed, index)));
    expected.push_back(enumerate(code, launch));
  }
  const std::string path = formatv("{0}/all{1}{2}", folder, seed, extension);
  const std::string options = llvm::join(options_for(launch), " ");
  std::ofstream(path) << llvm::join(sources, "\n");
  const llvm::json::Array verdicts = verify(path, launch);
  if (verdicts.size() != count) {
    llvm::outs() << "FAILED: sheath verify " << path << ' ' << options << '\n';
    ++total.wrong;
    return;
  }
  std::filesystem::remove(path);

  for (const auto [index, entry] : llvm::enumerate(verdicts)) {
    ++total.kernels;
    for (const auto [property, real] : llvm::zip_equal(properties, expected[index])) {
      const llvm::StringRef verdict = *entry.getAsObject()->getString(property);
      const std::string outcome = formatv("{0} {1}, {2}", property, truth_names[static_cast<int>(real)], verdict);
      ++total.counts[outcome];
      if ((verdict == "proved" && real == truth::broken) || (verdict == "violated" && real == truth::holds)) {
        const std::string kept = formatv("{0}/k{1}_{2}{3}", folder, seed, index, extension);
        std::ofstream(kept) << sources[index];
        llvm::outs() << "WRONG: " << outcome << ": sheath verify " << kept << ' ' << options << '\n';
        ++total.wrong;
      }
    }
  }
  llvm::outs().flush();
}

} // namespace
} // namespace soundness

int main(int argc, const char **argv) {
  if (argc != 5 || !llvm::sys::findProgramByName("sheath")) {
    llvm::errs() << "usage, with sheath on the PATH: random-kernels FOLDER FIRST_SEED FILES KERNELS_PER_FILE\n";
    return 2;
  }
  std::filesystem::create_directories(argv[1]);
  soundness::tally total;
  for (std::uint64_t file = 0; file < std::stoull(argv[3]); ++file)
    soundness::check_file(argv[1], std::stoull(argv[2]) + file, std::stoull(argv[4]), total);
  for (const auto &[outcome, count] : total.counts)
    llvm::outs() << outcome << ": " << count << '\n';
  llvm::outs() << total.kernels << " kernels, " << total.wrong << " wrong\n";
  return total.wrong == 0 ? 0 : 1;
}

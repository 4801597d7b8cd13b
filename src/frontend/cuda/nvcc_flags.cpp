#include "frontend/cuda/nvcc_flags.hpp"

#include "frontend/toolchain.hpp"

#include <clang/Basic/OffloadArch.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

namespace sheath::frontend::cuda {
namespace {

enum class meaning { none, prefixed, architecture, contraction, default_stream, host_flags, options_file, folder };

/// An option with a value, which follows it after `=` or as the next word.
struct option {
  llvm::StringRef names;
  meaning is = meaning::none;
  llvm::StringRef clang_prefix = "";
};

constexpr option with_values[] = {
    {"-arch --gpu-architecture -gencode --generate-code --cuda-gpu-arch --offload-arch", meaning::architecture},
    {"-fmad --fmad", meaning::contraction},
    {"-default-stream --default-stream", meaning::default_stream},
    {"-Xcompiler --compiler-options", meaning::host_flags},
    {"-optf --options-file", meaning::options_file},
    {"-I --include-path", meaning::folder, "-I"},
    {"-isystem --system-include", meaning::folder, "-isystem"},
    {"-std --std", meaning::prefixed, "-std="},
    {"--define-macro", meaning::prefixed, "-D"},
    {"--undefine-macro", meaning::prefixed, "-U"},
    {"--pre-include", meaning::prefixed, "--include="},
    {"-code --gpu-code -ccbin --compiler-bindir -rdc --relocatable-device-code -cudart --cudart -maxrregcount "
     "--maxrregcount -Xptxas --ptxas-options -Xlinker --linker-options -Xnvlink --nvlink-options -Xcudafe -Xfatbin "
     "-prec-div --prec-div -prec-sqrt --prec-sqrt -ftz --ftz -t --threads -diag-suppress --diag-suppress -diag-warn "
     "--diag-warn -diag-error --diag-error --Werror -split-compile --split-compile -keep-dir --keep-dir -dopt --dopt "
     "--optimize --machine --cuda-path -Xarchive --archive-options -Xnvcc -odir --output-directory -cudadevrt "
     "--cudadevrt "
     "-target-dir --target-directory -compress-mode --compress-mode -static-global-template-stub "
     "--static-global-template-stub -device-entity-has-hidden-visibility --device-entity-has-hidden-visibility "
     "-ftemplate-backtrace-limit --ftemplate-backtrace-limit -Ofc --Ofast-compile"},
};

constexpr llvm::StringRef without_meaning =
    "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -forward-unknown-to-host-linker "
    "-expt-relaxed-constexpr --expt-relaxed-constexpr -expt-extended-lambda --expt-extended-lambda -extended-lambda "
    "--extended-lambda -lineinfo --generate-line-info -G --device-debug --debug -dc "
    "--device-c -dw --device-w -dlto -keep --keep -src-in-ptx --source-in-ptx -res-usage --resource-usage "
    "-allow-unsupported-compiler --allow-unsupported-compiler -Wno-deprecated-gpu-targets --disable-warnings "
    "-extra-device-vectorization --extra-device-vectorization -restrict --restrict all-warnings "
    "cross-execution-space-call -m64 --m64 --compile --verbose -Wreorder --Wreorder -Wno-deprecated-declarations "
    "--Wno-deprecated-declarations --Wno-deprecated-gpu-targets -Wext-lambda-captures-this --display-error-number "
    "-err-no -no-compress --no-compress --profile --shared -ewp --extensible-whole-program --dlink-time-opt "
    "-forward-unknown-opts --forward-unknown-opts --forward-unknown-to-host-linker -objtemp --objdir-as-tempdir";

bool is_among(llvm::StringRef names, llvm::StringRef name) { return llvm::is_contained(llvm::split(names, ' '), name); }

class translator {
public:
  explicit translator(llvm::StringRef directory) : directory_(directory) {}

  void read(llvm::ArrayRef<std::string> words) {
    for (std::size_t index = 0; index < words.size(); ++index) {
      const llvm::StringRef word = words[index];
      auto [name, value] = word.split('=');
      if (word.size() > 2 && word.starts_with("-I") && word[2] != '=')
        std::tie(name, value) = std::pair(word.take_front(2), word.drop_front(2));
      if (word.starts_with("-isystem/"))
        std::tie(name, value) = std::pair(word.take_front(8), word.drop_front(8));
      const auto *row = llvm::find_if(with_values, [&](const option &each) { return is_among(each.names, name); });
      if (row != std::end(with_values) && (name != word || index + 1 < words.size()))
        apply(*row, name != word ? value : llvm::StringRef(words[++index]));
      else if (is_among("-use_fast_math --use_fast_math", word)) // a part of it that changes no parse stands for it
        flags.emplace_back("-fgpu-flush-denormals-to-zero");
      else if (!is_among(without_meaning, word))
        flags.push_back(words[index]);
    }
  }

  std::vector<std::string> flags;
  std::string architecture;

private:
  std::string absolute(llvm::StringRef path) const {
    return directory_.empty() || llvm::sys::path::is_absolute(path) ? path.str() : (directory_ + "/" + path).str();
  }

  /// The code is read for one architecture: the last that is named, of those that Clang and the headers have.
  void set_architecture(llvm::StringRef value) {
    llvm::SmallVector<llvm::StringRef, 3> found;
    unsigned number = 0;
    if (!llvm::Regex("(sm|compute)_([0-9]+)").match(value, &found) || found[2].getAsInteger(10, number))
      return;
    const std::string name = "sm_" + std::to_string(number);
    if (number >= 50 && clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(name)))
      architecture = name;
  }

  void read_file(llvm::StringRef path) {
    constexpr unsigned most_files = 64;
    const auto text = llvm::MemoryBuffer::getFile(absolute(path));
    if (!text || ++files_read_ > most_files) {
      flags.push_back("--options-file=" + path.str()); // which Clang refuses by name
      return;
    }
    llvm::BumpPtrAllocator storage;
    llvm::StringSaver saver(storage);
    llvm::SmallVector<const char *> words;
    llvm::cl::TokenizeGNUCommandLine((*text)->getBuffer(), saver, words);
    read(std::vector<std::string>(words.begin(), words.end()));
  }

  void apply(const option &row, llvm::StringRef value) {
    switch (row.is) {
    case meaning::none:
      return;
    case meaning::prefixed:
      return flags.push_back((row.clang_prefix + value).str());
    case meaning::architecture:
      return set_architecture(value);
    case meaning::contraction:
      return flags.push_back(value == "false" ? "-ffp-contract=off" : "-ffp-contract=on");
    case meaning::options_file:
      return read_file(value);
    case meaning::default_stream:
      if (value == "per-thread")
        flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      return;
    case meaning::folder: // another toolkit's headers must not mix with those that are installed with Sheath
      return llvm::append_values(flags, is_toolkit_folder(absolute(value)) ? "-idirafter" : row.clang_prefix.str(),
                                 value.str());
    case meaning::host_flags:
      break;
    }
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(value.trim('"'), words, " ,");
    for (const llvm::StringRef word : words)
      if (word.size() > 2 && (llvm::is_contained({"-D", "-U", "-I"}, word.take_front(2)) || word == "-fopenmp" ||
                              word.ends_with("signed-char") || word.starts_with("-ffp-contract")))
        flags.push_back(word.str());
  }

  llvm::StringRef directory_;
  unsigned files_read_ = 0;
};

} // namespace

bool is_toolkit_folder(const llvm::Twine &folder) {
  return llvm::sys::fs::exists(folder + "/cuda_runtime_api.h") ||
         (llvm::StringRef(folder.str()).rtrim('/').ends_with("/cccl") && llvm::sys::fs::exists(folder + "/thrust"));
}

std::string stand_in_headers_flag() { return "-isystem" + installed("include/sheath/prelude/toolkit"); }

void add_cuda_headers(source &host_only) {
  std::vector<std::string> flags{"-isystem" + cuda_path("include"), stand_in_headers_flag()};
  if (llvm::is_contained(host_only.flags, flags.front()))
    return;
  translator words(host_only.directory);
  words.read(host_only.flags);
  llvm::append_range(flags, words.flags);
  host_only.flags = std::move(flags);
}

std::vector<std::string> clang_flags_for(llvm::ArrayRef<std::string> flags, llvm::StringRef directory) {
  translator words(directory);
  words.read(flags);
  if (!words.architecture.empty())
    words.flags.push_back("--offload-arch=" + words.architecture);
  return std::move(words.flags);
}

} // namespace sheath::frontend::cuda

// Only standard SYCL is used, and no vendor's extension of it.
#include "rules/catalogue.hpp"

namespace sheath::rules {
namespace {

constexpr llvm::StringRef vendors[] = {"oneapi", "intel",   "codeplay", "xilinx", "hipsycl",
                                       "acpp",   "trisycl", "ONEAPI",   "INTEL"};
constexpr llvm::StringRef prefixes[] = {"ext_oneapi_",  "ext_intel_", "ext_codeplay_", "ext_sheath_",
                                        "AdaptiveCpp_", "hipSYCL_",   "__acpp_",       "__hipsycl_",
                                        "__spirv_",     "__sheath_",  "__nvvm_"};

bool is_extension(const own_file &file, std::size_t index) {
  const llvm::StringRef word = file[index], next = file[index + 1];
  const bool is_in_sycl = file[index - 2] == "sycl" && (file[index - 1] == "::" || file[index - 1] == "/");
  return (is_in_sycl && (word == "ext" || word == "vendor" || word == "detail")) ||
         (next == "::" && llvm::is_contained(vendors, word)) ||
         (next == "/" && file[index - 1] == "<" && llvm::is_contained(vendors, word)) ||
         llvm::any_of(prefixes, [&](llvm::StringRef each) { return word.starts_with(each); });
}

} // namespace

void find_extensions(const own_file &file, findings &out) {
  for (std::size_t index = 0; index < file.words.size(); ++index)
    if (is_extension(file, index))
      out.violated(file.place_of(index), "'" + file[index] + "' belongs to one vendor's SYCL; use what SYCL 2020 has");
}

void check_extension(const subject &program, findings &out) {
  for (const own_file &each : program.code.files())
    find_extensions(each, out);
}

} // namespace sheath::rules

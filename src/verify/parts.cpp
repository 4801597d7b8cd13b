#include "verify/parts.hpp"

namespace sheath::verify {
namespace {

bool is_same_place(const report::location &one, const report::location &other) {
  return one.line == other.line && (one.file == other.file || llvm::sys::fs::equivalent(one.file, other.file));
}

void take_worst(kernel_result &first, const kernel_result &again) {
  first.race = std::max(first.race, again.race);
  first.divergence = std::max(first.divergence, again.divergence);
  first.bounds = std::max(first.bounds, again.bounds);
  first.contract = std::max(first.contract, again.contract);
  append_new(first.assumes, again.assumes);
  append_new(first.findings, again.findings);
}

} // namespace

results merge(std::vector<results> parts) {
  results all;
  std::map<std::tuple<std::string, unsigned, unsigned>, std::size_t> firsts;
  for (results &part : parts) {
    const std::size_t from_other_files = all.kernels.size();
    for (kernel_result &each : part.kernels) {
      const std::size_t first =
          firsts.try_emplace({each.name, each.where.line, each.where.column}, all.kernels.size()).first->second;
      if (first < from_other_files && is_same_place(all.kernels[first].where, each.where))
        take_worst(all.kernels[first], each);
      else
        all.kernels.push_back(std::move(each));
    }
    append_new(all.findings, part.findings);
  }
  llvm::erase_if(all.findings, [&](const report::finding &each) {
    return each.rule == "verify.no-instance" && llvm::any_of(all.kernels, [&](const kernel_result &instance) {
             return is_same_place(instance.where, each.where) && instance.where.column == each.where.column;
           });
  });
  return all;
}

} // namespace sheath::verify

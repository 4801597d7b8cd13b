// A kernel's traits travel with its function, from the front end to the launch descriptor.
#pragma once

#include <sheath/abi/traits.hpp>

#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>

namespace sheath::ir {

inline constexpr llvm::StringRef traits_note = "sheath.traits";

inline void set_traits(llvm::Function &kernel, llvm::ArrayRef<abi::trait> traits) {
  if (traits.empty())
    return;
  std::vector<std::uint64_t> words;
  for (const abi::trait &each : traits)
    llvm::append_values(words, llvm::to_underlying(each.kind), each.first, each.second, each.third);
  words.resize(words.size() + sizeof(abi::trait) / sizeof(std::uint64_t));
  llvm::Constant *list = llvm::ConstantDataArray::get(kernel.getContext(), words);
  kernel.setMetadata(traits_note, llvm::MDNode::get(kernel.getContext(), llvm::ConstantAsMetadata::get(list)));
}

/// The bytes of the list, with its end. Empty if the kernel has no traits.
inline std::string traits_of(const llvm::Function &kernel) {
  const llvm::MDNode *note = kernel.getMetadata(traits_note);
  return note != nullptr
             ? llvm::mdconst::extract<llvm::ConstantDataArray>(note->getOperand(0))->getRawDataValues().str()
             : "";
}

} // namespace sheath::ir

// Values as lists of scalars, and constants as bytes. Nothing here creates a constant or a type.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>

#include <optional>

namespace sheath::verify {

/// One scalar of a vector or an aggregate.
struct leaf {
  llvm::Type *type = nullptr;
  std::uint64_t offset = 0;
};

llvm::SmallVector<leaf, 4> leaves_of(llvm::Type *type, const llvm::DataLayout &layout);

/// The width of a scalar, or of a vector's elements. A pointer has 64 bits.
unsigned bits_of(const llvm::Type *type);

/// The number of a floating-point type that has these bits, and its text.
llvm::APFloat real_from(std::uint64_t bits, const llvm::Type *type);
std::string real_text(std::uint64_t bits, const llvm::Type *type);

/// The bits of the number of a floating-point type that is nearest to `number`.
std::uint64_t nearest_real(double number, const llvm::Type *type);

/// Whether `origin` is a variable that neither a kernel nor the host can change.
bool is_fixed_variable(const llvm::Value *origin);

/// What such a variable holds, if it is defined here; otherwise null.
const llvm::Constant *fixed_contents(const llvm::Value *origin);

/// The `bytes` bytes, at most 8, that a constant has at `offset`, unless some are undefined or part of an address.
std::optional<std::uint64_t> read_constant(const llvm::Constant &whole, std::uint64_t offset, unsigned bytes,
                                           const llvm::DataLayout &layout);

/// Whether the uses of an integer suggest that it is unsigned. Either answer is sound; the right one is faster.
bool looks_unsigned(const llvm::Value &value);

} // namespace sheath::verify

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

/// The `bytes` bytes, at most 8, that a constant has at `offset`, unless some are undefined or part of an address.
std::optional<std::uint64_t> read_constant(const llvm::Constant &whole, std::uint64_t offset, unsigned bytes,
                                           const llvm::DataLayout &layout);

/// Whether the uses of an integer suggest that it is unsigned. Either answer is sound; the right one is faster.
bool looks_unsigned(const llvm::Value &value);

} // namespace sheath::verify

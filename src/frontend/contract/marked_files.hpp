// The user's files with their marks, and the way back to the user's places.
#pragma once

#include "frontend/contract/placement.hpp"

namespace sheath::frontend::contract {

/// Marks are inserted within lines, so only the columns of the user's own code move.
class marked_files {
public:
  marked_files(const outline &plain, const insertions &marks, overlay in_memory);

  /// A place in a mark becomes that of the contract's word.
  report::location original(const report::location &place) const;
  /// For the kernels and instructions of a program that was compiled from `texts`.
  void restore_places(ir::program &compiled) const;

  overlay texts;

private:
  struct piece {
    unsigned origin;
    bool is_inserted;
  };
  struct layout {
    std::vector<unsigned> lines;
    std::map<std::size_t, piece> pieces; ///< by where each starts
  };

  const outline &plain_;
  std::map<std::string, layout> layouts_; ///< by name
};

} // namespace sheath::frontend::contract

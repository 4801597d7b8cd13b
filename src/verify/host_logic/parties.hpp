// The kernels and the pieces of host code that have contracts, and what has been found about each.
#pragma once

#include "frontend/contract/specification.hpp"
#include "verify/host_logic/knowledge.hpp"

namespace sheath::verify::host_logic {

struct party {
  std::string name{};
  frontend::contract::specification *file = nullptr;
  const ir::kernel *marked = nullptr;
  const ir::kernel *kernel = nullptr; ///< null for host code
  report::location where{};
  std::uint64_t key = 0;              ///< as for a `host_claim`
  std::vector<unsigned> conditions{}; ///< likewise

  /// A clause that the host program has to meet at one place, and that is proved or refuted there.
  struct duty {
    report::finding failure{}; ///< a note if it is proved
    report::finding doubt{};   ///< to say instead, if it rests on what is not proved
    llvm::SetVector<const party *> rests_on{};
  };
  std::vector<duty> duties{};
  std::vector<report::finding> findings{};
  std::vector<std::string> assumes{};
  std::vector<unsigned> examined{};    ///< the clauses of those duties
  std::vector<unsigned> passed_over{}; ///< the preconditions that are left to the kernel's own proof at some launch
  bool is_reached = false;
  bool has_gap = false; ///< a precondition could not be read at some launch
};

/// For each launch and each claim whose contract is known.
using parties_by_step = llvm::DenseMap<const host::step *, party *>;

} // namespace sheath::verify::host_logic

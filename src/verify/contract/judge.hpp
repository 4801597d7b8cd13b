// Records a function with its marks, tries every obligation, and words what is left.
#pragma once

#include "verify/check/inquiry.hpp"
#include "verify/contract/history.hpp"

namespace sheath::verify::contract {

struct judgement {
  std::vector<report::finding> findings{}; ///< none if all is proved
  std::vector<std::string> assumes{};
};

/// Says that a contract is not proved.
report::finding not_modelled(const unmodelled &gap, const ir::kernel &marked);

/// Unless the function computes the same in every schedule, only its permissions are looked at.
judgement judge(logic &with, const subject &on, const ir::kernel &marked, recording how, bool is_deterministic);

} // namespace sheath::verify::contract

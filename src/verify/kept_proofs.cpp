#include "verify/kept_proofs.hpp"

#include "cache/archive.hpp"
#include "cache/store.hpp"
#include "frontend/kept.hpp"
#include "verify/effort.hpp"
#include "verify/solver/version.hpp"

namespace sheath::verify {

kept_proofs::kept_proofs(llvm::ArrayRef<ir::program> programs) {
  for (const ir::program &each : programs)
    if (cache::is_enabled() && !each.kernels.empty())
      digests_[each.module.get()] = cache::digest(frontend::bitcode_of(*each.module));
}

kernel_result kept_proofs::verify(const ir::kernel &kernel, llvm::ArrayRef<launch> launches,
                                  const options &given) const {
  if (!cache::is_enabled())
    return verify_kernel(kernel, launches, given);
  const std::optional<std::int64_t> allowed = effort_left();
  const std::string key = cache::pack("proof", solver_version(), digests_.at(kernel.function->getParent()), kernel,
                                      launches, given, allowed);
  if (const std::optional<std::string> found = cache::find(key)) {
    cache::unpacker bytes(*found);
    spend_effort(bytes.next<std::int64_t>());
    return bytes.next<kernel_result>();
  }
  kernel_result made = verify_kernel(kernel, launches, given);
  cache::keep(key, cache::pack(allowed.value_or(0) - effort_left().value_or(0), made));
  return made;
}

} // namespace sheath::verify

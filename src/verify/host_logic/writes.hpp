// The versions that copies, fills, the host's stores and its loops of stores make.
#pragma once

#include "host/conditions.hpp"
#include "verify/host_logic/values.hpp"
#include "verify/host_logic/versions.hpp"

namespace sheath::verify::host_logic {

/// A version, with what is taken to hold of the sizes that it was made from.
struct written {
  const version *result = nullptr; ///< null if nothing is known of it
  term given{};
  std::vector<std::string> assumes{};
};

class writer {
public:
  writer(const host::program &model, contract::logic &with, values &numbers, versions &memory)
      : ways_(model), host_terms_(*model.terms), with_(with), numbers_(numbers), memory_(memory) {}

  /// The step's destination must be one place. `source` is null if it is no copy, or copies what is not known.
  written after(const host::step &at, const version &earlier, const version *source);

  /// What is left when `loop` ends, in which `store` is the only step that writes the buffer.
  written after_loop(const host::step &loop, const host::step &store, const version &earlier);

private:
  const host::conditions ways_;
  host::term_pool &host_terms_;
  contract::logic &with_;
  values &numbers_;
  versions &memory_;
};

} // namespace sheath::verify::host_logic

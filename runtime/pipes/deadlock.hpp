// Finding kernels that wait at pipes for ever.
#pragma once

#include <cstdint>

namespace sheath::runtime::pipes {

/// There is a deadlock when no fibre can go on, no other command can run, and no thread can submit one.
class deadlock_watch {
public:
  /// If there is one, ends the launches of all fibres with a failure.
  void look();

private:
  std::uint64_t changes_ = 0;     ///< of the scheduler and of the pipes, at the last look
  std::uint64_t still_since_ = 0; ///< when that last grew
  std::uint64_t first_state_ = 0; ///< of the fibres that try again and again, at the next look after that
  bool has_warned_ = false;
};

} // namespace sheath::runtime::pipes

// Whether the bytes that a step of the host uses lie inside their object.
#pragma once

#include "rules/subject.hpp"

namespace sheath::rules {

class range_checker {
public:
  range_checker(const subject &program, findings &out) : program_(program), out_(out) {}

  /// `deed` is a noun, such as `copy`. With `is_guarded`, the runtime tests a range in memory that it has allocated.
  void check(const step &at, const host::region &bytes, llvm::StringRef deed, bool is_guarded);

private:
  const subject &program_;
  findings &out_;
  unsigned questions_ = 0;
  std::set<report::location> reported_;
};

/// Whether `bytes` may be in memory that CUDA or SYCL has allocated for the host to use too.
bool is_shared_with_device(const host::region &bytes);

/// Whether a read or a write of the host is that of a call, such as of `memcpy`.
bool is_bulk(const step &at);

} // namespace sheath::rules

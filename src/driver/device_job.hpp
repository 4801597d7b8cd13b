#pragma once

#include "codegen/image.hpp"
#include "driver/options.hpp"
#include "frontend/sycl/linkage.hpp"

#include <clang/Frontend/CompilerInvocation.h>

#include <future>

namespace sheath::driver {

codegen::targets targets_for(const target_choice &chosen, const llvm::Triple &triple, unsigned optimisation,
                             bool debug_info);

/// The device pass and the back ends for one file, on a thread beside the host pass.
class device_job {
public:
  device_job(const clang::CompilerInvocation &host_pass, const target_choice &chosen);
  device_job(const device_job &) = delete;
  device_job &operator=(const device_job &) = delete;
  ~device_job();

  /// Does nothing after the first call.
  void start();
  bool is_running() const { return result_.valid(); }

  /// Starts the job if need be, and waits for it. Call it once.
  llvm::Expected<codegen::image> finish();

  /// After `finish`: what the link needs of this file. If that is incomplete, the image is empty.
  const frontend::device_part &part() const { return part_; }

  /// In place of `start`, for a header that the host pass has precompiled: does the same, in a file beside that one.
  void precompile_twin(llvm::StringRef precompiled);

  /// After `finish`: the user's files that the device pass read.
  const std::vector<std::string> &headers() const { return headers_; }

private:
  std::shared_ptr<clang::CompilerInvocation> invocation_;
  codegen::targets targets_;
  std::vector<std::string> headers_;
  frontend::device_part part_;
  std::future<llvm::Expected<codegen::image>> result_;
};

} // namespace sheath::driver

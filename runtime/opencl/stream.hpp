// An OpenCL command queue. It keeps the event of each command that may not have finished.
#pragma once

#include "opencl/device.hpp"

namespace sheath::runtime::opencl {

class command_queue final : public stream {
public:
  command_queue(member &home, cl_command_queue own, abi::spirv_log &log) : home_(home), own_(own), log_(log) {
    family = &home.home;
  }

  status prepare() override { return status::success; }
  status issue(const command &work, std::uint64_t &ticket) override;
  status wait(std::uint64_t ticket) override;
  status poll(std::uint64_t ticket, bool &is_finished) override;
  status follow(stream &other, std::uint64_t ticket) override;

  status native_handle(void *&handle) override;
  status use_handle(void *handle) override;

  status read_timing(const timing &times, timestamps &read) override;
  status milliseconds_between(const timing &first, const timing &second, double &time) override;
  void release_marks(timing &times) override;

  /// Null if the command is known to have finished.
  held_event event_of(std::uint64_t ticket);

  command_queue *older = nullptr; ///< of the same device

private:
  /// A submitter waits while this many commands are unfinished.
  static constexpr std::size_t capacity = 1024;

  cl_command_queue handle() const { return adopted_ != nullptr ? adopted_ : own_; }
  status add(const command &work, std::uint64_t &ticket);
  status add_timed_by_host(const command &work, std::uint64_t &ticket);
  void note_times(timing &times, held_event first, cl_event last);
  status conclude(std::uint64_t ticket, bool may_wait, bool &is_concluded);

  member &home_;
  const cl_command_queue own_;
  cl_command_queue adopted_ = nullptr;
  cl_command_queue_properties properties_ = CL_QUEUE_PROFILING_ENABLE;
  abi::spirv_log &log_;
  std::mutex lock_;             ///< keeps tickets in the order of the queue; never held while waiting for the device
  held_event events_[capacity]; ///< by ticket
};

} // namespace sheath::runtime::opencl

// A CUDA stream. It records an event only when a command other than its last has to be told apart.
#pragma once

#include "cuda/device.hpp"

namespace sheath::runtime::cuda {

class gpu_stream final : public stream, batcher {
public:
  gpu_stream(gpu &home, handle native) : home_(home), own_(native), native_(native) { batches = this; }

  status prepare() override;
  status issue(const command &work, std::uint64_t &ticket) override;
  status wait(std::uint64_t ticket) override;
  status poll(std::uint64_t ticket, bool &is_finished) override;
  status follow(stream &other, std::uint64_t ticket) override;

  status native_handle(void *&lent) override;
  status use_handle(void *adopted) override;

  status read_timing(const timing &times, timestamps &read) override;
  status milliseconds_between(const timing &first, const timing &second, double &time) override;
  void release_marks(timing &times) override;

  bool can_batch(const command &work) override;
  status make_batch(std::span<const command> run, bool may_overlap, void *&batch) override;
  status update_batch(void *batch, std::size_t index, const command &launch, bool &fits) override;
  status issue_batch(void *batch) override;
  void release_batch(void *batch) override;

private:
  /// An event that was recorded after the command with this ticket.
  struct mark {
    std::uint64_t ticket = 0;
    handle event = nullptr;
  };

  status run_on_host(const command &work);
  status count_issued(std::uint64_t &ticket);
  bool has_flag();
  bool sees_end();
  status make_event(mark &unused);
  status open_capturing();
  status add_mark();
  status mark_for(std::uint64_t ticket, mark &found);
  status record_time(handle &event);
  status start_clock();
  void note_finished(std::uint64_t ticket);

  static constexpr std::size_t mark_count = 64;

  gpu &home_;
  const handle own_;
  std::atomic<handle> native_; ///< that, or one of the program's
  std::mutex lock_;            ///< keeps tickets in the order of the stream; never held while waiting for the device
  mark marks_[mark_count];
  std::size_t marks_made_ = 0;
  unsigned commands_to_mark_ = 0; ///< a program that has asked about an earlier command will soon do so again
  handle capturing_ = nullptr;    ///< a second stream, for making graphs
  std::uint32_t *flag_ = nullptr; ///< in pinned memory; the device counts waits in it
  std::uint32_t flags_asked_ = 0;
  bool can_flag_ = true;
  handle clock_event_ = nullptr;
  std::uint64_t clock_time_ = 0;
};

} // namespace sheath::runtime::cuda

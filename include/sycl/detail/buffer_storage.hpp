// What a buffer, its sub-buffers and its reinterpretations share: the copies of the data, and who is using which bytes.
// The header lock guards it.
#pragma once

#include <sycl/detail/command_group.hpp>

namespace sycl::detail {

/// The bytes of a buffer that an accessor reaches, and how.
struct buffer_access {
  std::size_t begin;
  std::size_t end;
  bool writes;
  bool discards; ///< it does not need the old contents
};

/// Memory from the runtime, which gives it back only after the commands that may use it.
inline void *allocate_on(runtime::device &home, runtime::memory_kind kind, std::size_t bytes, std::size_t alignment) {
  runtime::allocation request{nullptr, bytes != 0 ? bytes : 1, kind, &home, nullptr};
  check(runtime::allocate(request, alignment));
  return request.start;
}

class buffer_storage : public shared_state {
public:
  buffer_storage(std::size_t size, std::size_t alignment, property_list given)
      : bytes(size), properties(std::move(given)), alignment_(alignment), copies_(1) {}

  ~buffer_storage() override { release(); }

  /// A host task that held the last reference must not wait for the buffer's other commands, which may wait for it.
  void discard() noexcept override {
    if (is_ending_host_task)
      forget_finished_and(runtime::running_host_task());
    if (is_ending_host_task && !uses_.empty())
      check_or_fault(delete_after_uses());
    else
      delete this;
  }

  /// Gives the buffer its first contents. They stay where they are until they are needed.
  void attach(const void *data, bool is_writable, bool is_ever_written) {
    origin_ = data;
    has_contents_ = copies_[0].is_current = data != nullptr;
    returns_to_origin_ = is_writable && data != nullptr;
    is_ever_written_ = is_ever_written;
  }

  /// For filling a new buffer at once.
  void *initial_memory() {
    has_contents_ = copies_[0].is_current = true;
    return address_on(nullptr);
  }

  void set_destination(std::function<void(const void *)> deliver) {
    returns_to_origin_ = false;
    deliver_ = std::move(deliver);
  }

  /// `where` is a device, or null for the host, whose memory the CPU device uses too.
  void *address_on(runtime::device *where) {
    copy &found = copy_on(where);
    if (found.data != nullptr)
      return found.data;
    const bool may_borrow = (returns_to_origin_ && writes_back) || !is_ever_written_ || uses_host_pointer;
    if (where != nullptr)
      found.data = allocate_on(*where, runtime::memory_kind::device, bytes, alignment_);
    else if (origin_ != nullptr && may_borrow)
      found.data = const_cast<void *>(origin_);
    else if (found.data = allocate_host(); origin_ != nullptr)
      __builtin_memcpy(found.data, origin_, bytes);
    return found.data;
  }

  /// Brings the data to a place, and adds what a command there must wait for.
  void prepare(runtime::device *where, const buffer_access &wanted, runtime::dependencies &after,
               runtime::queue *user) {
    runtime::refuse_if_sealed("an accessor");
    if (!wanted.discards || wanted.end - wanted.begin < bytes)
      make_current(where);
    check(runtime::depend(after, user, copy_on(where).arrival));
    depend_on_conflicts(wanted, after, user);
  }

  /// Notes a command that was submitted after `prepare`.
  void commit(runtime::device *where, const buffer_access &made, runtime::event command) {
    note_use(made, command);
    if (!made.writes)
      return;
    has_contents_ = was_written_ = true;
    for (copy &each : copies_)
      each.is_current = each.home == where;
  }

  /// A device of a back end that has a copy, or else its first. Null if the back end has none.
  runtime::device *device_of(runtime::backend kind) const {
    const header_lock lock;
    for (const copy &each : copies_)
      if (each.home != nullptr && runtime::info_of(*each.home).kind == kind)
        return each.home;
    return runtime::device_at(kind, 0);
  }

  const std::size_t bytes;
  const property_list properties;
  bool writes_back = true;
  bool uses_host_pointer = false;
  counted<shared_state> native_origin; ///< a `memory_origin`, if the buffer was made from a `cl_mem`

protected:
  virtual void *allocate_host() {
    owns_host_ = true;
    return allocate_on(*inside::state(cpu_device()), runtime::memory_kind::host, bytes, alignment_);
  }

  /// Writes the contents back and frees the memory. It blocks only if the program's own memory is involved.
  void release() noexcept {
    if (copies_.empty())
      return;
    const bool delivers = was_written_ && writes_back && (returns_to_origin_ || deliver_);
    if (delivers)
      make_current(nullptr);
    if (delivers || origin_ != nullptr || (copies_[0].data != nullptr && !owns_host_))
      for (const use &each : uses_)
        check_or_fault(runtime::wait(each.command));
    if (delivers && deliver_)
      deliver_(address_on(nullptr));
    else if (delivers && copies_[0].data != origin_)
      __builtin_memcpy(const_cast<void *>(origin_), copies_[0].data, bytes);
    for (const copy &each : copies_) {
      if (each.transfers != nullptr)
        runtime::close_queue(*each.transfers);
      if (each.data != nullptr && (each.home != nullptr || owns_host_))
        check_or_fault(runtime::deallocate(each.data));
    }
    copies_.clear();
  }

  bool returns_to_origin_ = false;

private:
  struct copy {
    runtime::device *home = nullptr;
    void *data = nullptr;
    bool is_current = false;
    runtime::event arrival{};            ///< of the transfer that last made it current
    runtime::queue *transfers = nullptr; ///< a queue of its own, so that they wait for nothing unrelated
  };

  struct use {
    buffer_access access;
    runtime::event command;
  };

  static const device &cpu_device() {
    static const device cpu(cpu_selector_v);
    return cpu;
  }

  copy &copy_on(runtime::device *where) {
    for (copy &each : copies_)
      if (each.home == where)
        return each;
    return copies_.emplace_back(copy{where});
  }

  void depend_on_conflicts(const buffer_access &wanted, runtime::dependencies &after, runtime::queue *user) const {
    for (const use &each : uses_)
      if ((each.access.writes || wanted.writes) && each.access.begin < wanted.end && wanted.begin < each.access.end)
        check(runtime::depend(after, user, each.command));
  }

  /// Forgets the uses that have finished, and those that the new one stands for.
  void note_use(const buffer_access &made, runtime::event command) {
    std::size_t kept = 0;
    for (const use &old : uses_) {
      const bool is_covered =
          made.begin <= old.access.begin && old.access.end <= made.end && old.access.begin != old.access.end;
      const bool is_implied = made.writes || (!old.access.writes && runtime::finishes_before(old.command, command));
      if (!(is_covered && is_implied) && !runtime::finishes_before(old.command, {}))
        uses_[kept++] = old;
    }
    uses_.resize(kept);
    uses_.push_back({made, command});
  }

  void forget_finished_and(runtime::event ending) {
    for (std::size_t i = uses_.size(); i-- > 0;) {
      const runtime::event each = uses_[i].command;
      if ((each.scheduled == ending.scheduled && each.serial == ending.serial) || runtime::finishes_before(each, {}))
        uses_.erase(uses_.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  sheath::status_code delete_after_uses() {
    runtime::queue *own = nullptr;
    check_or_fault(runtime::open_queue(*inside::state(cpu_device()), false, own));
    runtime::dependencies after;
    for (const use &each : uses_)
      check_or_fault(runtime::depend(after, own, each.command));
    runtime::command work{};
    work.kind = runtime::command_kind::host_task;
    work.target = this;
    work.call = [](void *storage) noexcept { delete static_cast<buffer_storage *>(storage); };
    runtime::event submitted{};
    const sheath::status_code outcome = runtime::submit(*own, work, after, submitted);
    runtime::close_queue(*own);
    return outcome;
  }

  /// Data goes from one GPU to another through the host.
  void make_current(runtime::device *where) {
    if (!has_contents_ || copy_on(where).is_current)
      return;
    if (where != nullptr)
      make_current(nullptr);
    runtime::command work{};
    work.kind = bytes != 0 ? runtime::command_kind::copy : runtime::command_kind::nothing;
    work.bytes = bytes;
    work.target = address_on(where);
    copy &target = copy_on(where);
    copy *source = copies_.data();
    while (!source->is_current)
      ++source;
    work.source = source->data != nullptr ? source->data : origin_;

    copy &on_gpu = where != nullptr ? target : *source;
    if (on_gpu.transfers == nullptr)
      check(runtime::open_queue(*on_gpu.home, false, on_gpu.transfers));
    const buffer_access whole{0, bytes, false, false};
    runtime::dependencies after;
    check(runtime::depend(after, on_gpu.transfers, source->arrival));
    check(runtime::depend(after, on_gpu.transfers, target.arrival));
    depend_on_conflicts(whole, after, on_gpu.transfers);
    check(runtime::submit(*on_gpu.transfers, work, after, target.arrival));
    note_use(whole, target.arrival);
    target.is_current = true;
  }

  std::size_t alignment_;
  std::vector<copy> copies_; ///< the host's is the first
  std::vector<use> uses_;
  const void *origin_ = nullptr;
  std::function<void(const void *)> deliver_;
  bool has_contents_ = false;
  bool is_ever_written_ = true;
  bool was_written_ = false;
  bool owns_host_ = false;
};

} // namespace sycl::detail

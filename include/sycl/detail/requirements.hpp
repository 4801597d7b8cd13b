// How accessors put a command into the task graph.
#pragma once

#include <sycl/detail/buffer_storage.hpp>

namespace sycl::detail {

inline buffer_storage *storage_of(storage_token token) {
  return reinterpret_cast<buffer_storage *>(token & ~placeholder_mark);
}

inline runtime::device *place_for(const command_group &group, bool on_host) {
  return on_host || group.to.on.get_backend() == backend::ext_sheath_cpu ? nullptr : &group.to.native_device();
}

/// A command's use of a buffer. The lock is held from finding the dependencies to noting the command.
class requirement final : public submit_hook {
public:
  requirement(buffer_storage &storage, runtime::device *where, buffer_access access)
      : storage_(&storage), where_(where), access_(access) {}
  ~requirement() override { unlock(); }

  void before(command_group &group) override {
    runtime::lock_headers();
    is_locked_ = true;
    if (group.work.kind == runtime::command_kind::host_task && where_ != nullptr) {
      if (group.lent_copies == nullptr)
        raise(errc::accessor, "an accessor for a host task needs target::host_task, or the task an interop_handle");
      group.lent_copies->push_back({reinterpret_cast<storage_token>(storage_.get()), storage_->address_on(where_)});
    }
    storage_->prepare(where_, access_, group.after, group.to.native);
  }

  void after(runtime::event submitted) override {
    storage_->commit(where_, access_, submitted);
    unlock();
  }

  const void *subject() const override { return storage_.get(); }

private:
  void unlock() {
    if (std::exchange(is_locked_, false))
      runtime::unlock_headers();
  }

  counted<buffer_storage> storage_;
  runtime::device *where_;
  buffer_access access_;
  bool is_locked_ = false;
};

/// The tokens of the buffers that have had a placeholder, while they live.
[[clang::no_destroy]] inline std::vector<storage_token> placeholder_tokens;

/// A placeholder points into the host's copy, since its device is not known when it is made. This finds those in a
/// kernel's closure by their tokens, each of which follows its pointer, and moves them to the device's copy.
inline void bind_placeholders(command_group &group) {
  const header_lock lock;
  for (std::size_t at = sizeof(void *); at + sizeof(storage_token) <= group.work.payload_size; at += sizeof(void *)) {
    storage_token token = 0;
    __builtin_memcpy(&token, group.payload + at, sizeof token);
    bool is_placeholder = false;
    for (const storage_token each : placeholder_tokens)
      is_placeholder |= each == token;
    if (!is_placeholder || !group.is_field(at))
      continue;

    buffer_storage &storage = *storage_of(token);
    if (group.find_hook(&storage) == nullptr)
      raise(errc::kernel_argument, "a kernel uses a placeholder accessor that was not passed to handler::require");
    std::uintptr_t address = 0;
    __builtin_memcpy(&address, group.payload + at - sizeof address, sizeof address);
    address += reinterpret_cast<std::uintptr_t>(storage.address_on(place_for(group, false))) -
               reinterpret_cast<std::uintptr_t>(storage.address_on(nullptr));
    __builtin_memcpy(group.payload + at - sizeof address, &address, sizeof address);
  }
}

inline void forget_placeholders(const buffer_storage &of) {
  const header_lock lock;
  for (std::size_t i = placeholder_tokens.size(); i-- > 0;)
    if (storage_of(placeholder_tokens[i]) == &of)
      placeholder_tokens.erase(placeholder_tokens.begin() + static_cast<std::ptrdiff_t>(i));
}

inline storage_token make_placeholder_token(buffer_storage &storage) {
  const header_lock lock;
  forget_placeholders(storage);
  __atomic_store_n(&inspect_closure, &bind_placeholders, __ATOMIC_RELAXED);
  return placeholder_tokens.emplace_back(reinterpret_cast<storage_token>(&storage) | placeholder_mark);
}

/// The host's use of a buffer, which holds conflicting commands back for as long as it lives.
class host_use final : public shared_state {
public:
  host_use(buffer_storage &storage, const buffer_access &access) : storage_(&storage) {
    const header_lock lock;
    runtime::dependencies after;
    storage.prepare(nullptr, access, after, nullptr);
    check(runtime::close_gate(after, gate_));
    storage.commit(nullptr, access, gate_);
  }
  ~host_use() override { runtime::open_gate(gate_); }

  void wait_for_turn() const { check(runtime::wait_at_gate(gate_)); }

private:
  counted<buffer_storage> storage_;
  runtime::event gate_{};
};

} // namespace sycl::detail

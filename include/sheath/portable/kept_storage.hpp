// Storage that lasts as long as the program, and is lent to code that would otherwise allocate again and again.
// Provides: kept_storage borrow_device borrow_host borrow_shared device_loan host_loan shared_loan hand_back
#ifndef SHEATH_KEPT_STORAGE_HPP
#define SHEATH_KEPT_STORAGE_HPP

#include "memory.hpp"

#include <optional>

namespace sheath {

/// It lends to one borrower at a time, and only to the thread that asked first. Any other gets new memory.
class kept_storage {
public:
  /// Allocates at the first loan, and again whenever the size differs.
  kept_storage() : next_(std::exchange(newest(), this)) {}

  /// Allocates now. If that fails, the first loan tries again and reports it.
  kept_storage(sycl::usm::alloc kind, std::size_t bytes) : kept_storage() {
    refill(portable::all_queues().main, kind, bytes);
    is_reserved_ = true;
  }

  kept_storage(const kept_storage &) = delete;
  kept_storage &operator=(const kept_storage &) = delete;

  ~kept_storage() {
    if (!is_lent_)
      empty();
    kept_storage **link = &newest();
    while (*link != this)
      link = &(*link)->next_;
    *link = next_;
    is_open_ = false;
  }

  bool suits(std::size_t bytes) const { return !is_lent_ && (bytes_ == bytes || bytes_ == 0); }
  bool is_lent() const { return is_lent_; }

  /// Null if it cannot lend.
  void *lend(const sycl::queue &queue, sycl::usm::alloc kind, std::size_t bytes) {
    static thread_local const char this_thread = 0;
    const char *first = nullptr;
    if (!is_open_ || (!owner_.compare_exchange_strong(first, &this_thread) && first != &this_thread) || is_lent_)
      return nullptr;
    if (memory_ == nullptr || (is_reserved_ ? bytes > bytes_ : bytes != bytes_) ||
        (queue != *queue_ &&
         (queue.get_context() != queue_->get_context() || queue.get_device() != queue_->get_device())))
      refill(queue, kind, bytes);
    queue_ = queue;
    is_lent_ = memory_ != nullptr;
    return memory_;
  }

  /// False if no storage lent this memory.
  static bool take_back(const volatile void *memory) {
    for (kept_storage *each = newest(); each != nullptr && memory != nullptr; each = each->next_)
      if (each->memory_ == memory)
        return each->is_lent_ = false, true;
    return false;
  }

private:
  static kept_storage *&newest() {
    static kept_storage *list = nullptr;
    return list;
  }

  void empty() {
    if (memory_ == nullptr)
      return;
    queue_->wait();
    sycl::free(memory_.exchange(nullptr), *queue_);
    bytes_ = 0;
  }

  void refill(const sycl::queue &queue, sycl::usm::alloc kind, std::size_t bytes) {
    empty();
    queue_ = queue;
    memory_ = sycl::aligned_alloc(256, bytes, queue, kind);
    bytes_ = memory_ != nullptr ? bytes : 0;
  }

  kept_storage *next_;
  std::optional<sycl::queue> queue_;
  std::atomic<void *> memory_{nullptr};
  std::atomic<std::size_t> bytes_{0};
  std::atomic<const char *> owner_{nullptr};
  std::atomic<bool> is_lent_{false};
  std::atomic<bool> is_open_{true}; ///< false to code that runs before the constructor or after the destructor
  bool is_reserved_ = false;
};

namespace portable {

inline kept_storage &slot_for(std::size_t /*bytes*/, kept_storage &only) { return only; }

/// For code that has several loans out at once.
template <std::size_t Count>
kept_storage &slot_for(std::size_t bytes, kept_storage (&slots)[Count]) {
  kept_storage *chosen = slots;
  for (kept_storage &each : slots) {
    if (each.suits(bytes))
      return each;
    chosen = chosen->is_lent() ? &each : chosen;
  }
  return *chosen;
}

template <class T, class Storage>
T *loan(std::size_t count, std::size_t size, const sycl::queue &queue, sycl::usm::alloc kind, Storage &storage) {
  const bool possible = count != 0 && count <= std::size_t(-1) / 2 / size;
  return possible ? static_cast<T *>(slot_for(count * size, storage).lend(queue, kind, count * size)) : nullptr;
}

template <class T, class Storage>
error_code borrow(T **memory, std::size_t bytes, Storage &storage, sycl::usm::alloc kind) {
  *memory = loan<T>(bytes, 1, all_queues().main, kind, storage);
  return *memory != nullptr ? success : portable::allocate(*memory, bytes, kind);
}

template <class T, class Storage>
error_code borrow(USMBuffer<T> &buffer, std::size_t count, Storage &storage, sycl::usm::alloc kind) {
  buffer = {loan<T>(count, sizeof(T), all_queues().main, kind, storage), count};
  return buffer.ptr != nullptr ? success : portable::allocate(buffer, count, kind);
}

template <class T, class Storage>
USMBuffer<T> loan_on(const sycl::queue &queue, std::size_t count, Storage &storage, sycl::usm::alloc kind,
                     on_failure policy) {
  T *const memory = loan<T>(count, sizeof(T), queue, kind, storage);
  return checked(memory != nullptr ? memory : sycl::malloc<T>(count, queue, kind), count, policy);
}

} // namespace portable

/// As `allocate_device(buffer, count)` or `malloc_device(&pointer, bytes)`, and likewise the next two.
template <class Target, class Storage>
error_code borrow_device(Target &&target, std::size_t amount, Storage &storage) {
  return portable::borrow(target, amount, storage, sycl::usm::alloc::device);
}

template <class Target, class Storage>
error_code borrow_host(Target &&target, std::size_t amount, Storage &storage) {
  return portable::borrow(target, amount, storage, sycl::usm::alloc::host);
}

template <class Target, class Storage>
error_code borrow_shared(Target &&target, std::size_t amount, Storage &storage) {
  return portable::borrow(target, amount, storage, sycl::usm::alloc::shared);
}

/// As `device_buffer`, and likewise the next two.
template <class T, class Storage>
USMBuffer<T> device_loan(std::size_t count, const sycl::queue &queue, Storage &storage,
                         on_failure policy = on_failure::fault) {
  return portable::loan_on<T>(queue, count, storage, sycl::usm::alloc::device, policy);
}

template <class T, class Storage>
USMBuffer<T> host_loan(std::size_t count, const sycl::queue &queue, Storage &storage,
                       on_failure policy = on_failure::fault) {
  return portable::loan_on<T>(queue, count, storage, sycl::usm::alloc::host, policy);
}

template <class T, class Storage>
USMBuffer<T> shared_loan(std::size_t count, const sycl::queue &queue, Storage &storage,
                         on_failure policy = on_failure::fault) {
  return portable::loan_on<T>(queue, count, storage, sycl::usm::alloc::shared, policy);
}

/// Ends a loan, without waiting. Memory that was not lent is freed, after a wait.
inline error_code hand_back(void *memory) { return kept_storage::take_back(memory) ? success : free(memory); }

template <class T>
error_code hand_back(USMBuffer<T> &buffer) {
  buffer.size = 0;
  return hand_back(const_cast<std::remove_cv_t<T> *>(buffer.ptr));
}

inline void hand_back(void *memory, sycl::queue queue) {
  if (kept_storage::take_back(memory))
    return;
  queue.wait();
  sycl::free(memory, queue);
}

} // namespace sheath

#endif

// Asynchronous errors, which are kept until the program asks for them.
#pragma once

#include <sycl/exception.hpp>

namespace sycl {

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = const value_type *;
  using const_iterator = iterator;

  size_type size() const { return state_.size(); }
  iterator begin() const { return state_.data(); }
  iterator end() const { return state_.data() + state_.size(); }

private:
  friend detail::inside;
  std::vector<std::exception_ptr> state_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

/// The errors of one queue that no handler has seen.
struct unreported_errors {
  const void *queue;
  async_handler handler;
  exception_list errors;
  unreported_errors *next;
};

inline unreported_errors *unreported = nullptr;

/// Holds the runtime's lock for the state that these headers keep.
struct header_lock {
  header_lock() { runtime::lock_headers(); }
  header_lock(const header_lock &) = delete;
  ~header_lock() { runtime::unlock_headers(); }
};

inline void keep_error(const void *queue, const async_handler &handler, std::exception_ptr error) {
  const header_lock lock;
  unreported_errors **link = &unreported;
  while (*link != nullptr && (*link)->queue != queue)
    link = &(*link)->next;
  if (*link == nullptr)
    *link = new unreported_errors{queue, handler, {}, nullptr};
  inside::state((*link)->errors).push_back(std::move(error));
}

inline unreported_errors *take_errors(const void *queue) {
  const header_lock lock;
  unreported_errors **link = &unreported;
  while (*link != nullptr && queue != nullptr && (*link)->queue != queue)
    link = &(*link)->next;
  return *link != nullptr ? std::exchange(*link, (*link)->next) : nullptr;
}

/// What happens to an asynchronous error that has no handler.
[[noreturn]] inline void report_unhandled([[maybe_unused]] const std::exception_ptr &error) {
#ifdef __cpp_exceptions
  try {
    std::rethrow_exception(error);
  } catch (const exception &known) {
    report_as_fault(known);
  } catch (const std::exception &other) {
    sheath::report_fault({sheath::status_code::runtime, other.what()});
  } catch (...) { // NOLINT(bugprone-empty-catch): reported below
  }
#endif
  sheath::report_fault({sheath::status_code::runtime, "a host task threw an exception"});
}

/// Passes the errors of one queue, or of all if it is null, to their handlers.
inline void report_errors(const void *queue) {
  while (unreported_errors *taken = take_errors(queue)) {
    unreported_errors found = std::move(*taken);
    delete taken;
    if (!found.handler)
      report_unhandled(*found.errors.begin());
    found.handler(std::move(found.errors));
  }
}

} // namespace detail
} // namespace sycl

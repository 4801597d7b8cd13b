// Errors: their codes, sycl::exception, and the one function that raises them.
#pragma once

#include <sheath/runtime.hpp>
#include <sycl/detail/counted.hpp>
#include <sycl/detail/standard.hpp>

namespace sycl {

/// The values are those of `sheath::status_code`.
enum class errc : int {
  success,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};
static_assert(static_cast<int>(errc::backend_mismatch) == static_cast<int>(sheath::status_code::backend_mismatch));

} // namespace sycl

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

inline const std::error_category &sycl_category() noexcept {
  struct category final : std::error_category {
    const char *name() const noexcept override { return "sycl"; }
    std::string message(int code) const override { return sheath::name_of(static_cast<sheath::status_code>(code)); }
  };
  [[clang::no_destroy]] static const category one;
  return one;
}

inline std::error_code make_error_code(errc code) noexcept { return {static_cast<int>(code), sycl_category()}; }

class exception : public virtual std::exception {
public:
  exception(std::error_code code, const char *what) : code_(code), what_(what) {}
  exception(std::error_code code, const std::string &what) : exception(code, what.c_str()) {}
  exception(std::error_code code) : exception(code, code.message()) {}
  exception(int value, const std::error_category &category) : exception(std::error_code(value, category)) {}
  exception(int value, const std::error_category &category, const std::string &what)
      : exception(std::error_code(value, category), what) {}

  /// Any of the forms above, after a context.
  template <class Context, class... Rest, detail::when<std::is_same_v<Context, context>> = 0>
  exception(const Context &about, const Rest &...rest) : exception(rest...) {
    context_ = detail::counted<detail::shared_state>(detail::inside::state(about).get());
  }

  const std::error_code &code() const noexcept { return code_; }
  const std::error_category &category() const noexcept { return code_.category(); }
  const char *what() const noexcept override { return what_.what(); }
  bool has_context() const noexcept { return context_.get() != nullptr; }
  context get_context() const;

private:
  std::error_code code_;
  std::runtime_error what_; ///< a string whose copying cannot throw
  detail::counted<detail::shared_state> context_;
};

namespace detail {

namespace runtime = sheath::runtime;
using runtime::source_place;

#ifdef __cpp_exceptions
inline std::terminate_handler earlier_terminate = nullptr;

[[noreturn]] inline void report_as_fault(const exception &failure) {
  const auto code = failure.category() == sycl_category() ? static_cast<errc>(failure.code().value()) : errc::runtime;
  sheath::report_fault({static_cast<sheath::status_code>(code), failure.what()});
}

/// Any other reason to terminate goes to the handler that was there before.
inline void report_uncaught() {
  try {
    if (const std::exception_ptr thrown = std::current_exception())
      std::rethrow_exception(thrown);
  } catch (const exception &failure) {
    report_as_fault(failure);
  } catch (...) {
    earlier_terminate();
  }
  earlier_terminate();
}

/// From the first call on, a `sycl::exception` that nothing catches goes to the fault handler.
inline bool send_uncaught_to_handler() {
  static const bool is_installed = (earlier_terminate = std::set_terminate(report_uncaught)) != nullptr;
  return is_installed;
}
#endif

/// Every failure ends here: as an exception, or in the fault handler if the program is built without exceptions.
[[noreturn, gnu::cold, gnu::noinline]] inline void raise(errc code, const char *message) {
#ifdef __cpp_exceptions
  if (std::get_terminate() == __gnu_cxx::__verbose_terminate_handler) // a program's own stays
    send_uncaught_to_handler();
  throw exception(code, message);
#else
  sheath::report_fault({static_cast<sheath::status_code>(code), message});
#endif
}

inline void check(sheath::status_code outcome) {
  if (outcome != sheath::status_code::success)
    raise(static_cast<errc>(outcome), runtime::last_message());
}

/// For a destructor, which cannot throw.
inline void check_or_fault(sheath::status_code outcome) noexcept {
  if (outcome != sheath::status_code::success)
    sheath::report_fault({outcome, runtime::last_message()});
}

} // namespace detail
} // namespace sycl

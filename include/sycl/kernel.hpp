// sycl::kernel: a kernel of an executable bundle, and what can be asked about it.
#pragma once

#include <sycl/info.hpp>
#include <sycl/kernel_bundle.hpp>

namespace sycl {
namespace detail {

/// All zeros if the kernel has none of this kind.
inline trait trait_of(const sheath::abi::kernel &code, trait_kind kind) {
  const trait *found = find_trait(code, [&](const trait &each) { return each.kind == kind; });
  return found != nullptr ? *found : trait{};
}

inline range<3> required_group(const sheath::abi::kernel &code) {
  const trait size = trait_of(code, trait_kind::group_size);
  const std::size_t absent = size.first != 0 ? 1 : 0;
  return {size.first, size.second != 0 ? size.second : absent, size.third != 0 ? size.third : absent};
}

/// As in the source, without the namespace, and with a space between two.
template <class Text>
Text attributes_of(const sheath::abi::kernel &code) {
  constexpr std::pair<trait_kind, const char *> names[] = {{trait_kind::group_size, "reqd_work_group_size("},
                                                           {trait_kind::group_size_hint, "work_group_size_hint("},
                                                           {trait_kind::sub_group_size, "reqd_sub_group_size("}};
  Text text;
  for (const auto &[kind, name] : names) {
    const trait found = trait_of(code, kind);
    if (found.kind != kind)
      continue;
    text.append(text.empty() ? "" : " ").append(name).append(std::to_string(found.first));
    for (const std::uint64_t more : {found.second, found.third})
      if (more != 0)
        text.append(",").append(std::to_string(more));
    text.append(")");
  }
  return text;
}

/// A reference to a kernel that OpenCL has built, with a descriptor that has only its name and its number of arguments.
struct native_kernel final : shared_state {
  explicit native_kernel(void *given) : handle(given) {
    check(runtime::opencl::describe_kernel(handle, facts));
    runtime::opencl::retain(runtime::opencl::handle_kind::kernel, handle);
    code.name = code.source_name = facts.name;
    code.argument_count = facts.argument_count;
  }
  ~native_kernel() override { runtime::opencl::release(runtime::opencl::handle_kind::kernel, handle); }

  void *handle;
  runtime::opencl::kernel_facts facts{};
  sheath::abi::kernel code{};
};

} // namespace detail

// Here `it` is the kernel's descriptor, and `facts` the size of its largest group on the device.
namespace info::kernel {
SHEATH_SYCL_INFO(num_args, std::uint32_t,
                 it.closure_size == 0
                     ? it.argument_count
                     : detail::no_answer<Answer>("only a kernel from make_kernel has numbered arguments"));
SHEATH_SYCL_INFO(attributes, std::string, detail::attributes_of<Answer>(it));
} // namespace info::kernel

namespace info::kernel_device_specific {
SHEATH_SYCL_INFO(global_work_size, range<3>, detail::no_answer<Answer>("only a built-in kernel has a global size"));
SHEATH_SYCL_INFO(work_group_size, std::size_t,
                 detail::required_group(it)[0] != 0 ? detail::required_group(it).size() : facts);
SHEATH_SYCL_INFO(compile_work_group_size, range<3>, detail::required_group(it));
SHEATH_SYCL_INFO(preferred_work_group_size_multiple, std::size_t,
                 std::min<std::size_t>(sheath::abi::sub_group_size, work_group_size::of(it, facts)));
SHEATH_SYCL_INFO(private_mem_size, std::size_t, it.scratch_per_item);
SHEATH_SYCL_INFO(max_num_sub_groups, std::uint32_t,
                 (work_group_size::of(it, facts) - 1) / sheath::abi::sub_group_size + 1);
SHEATH_SYCL_INFO(compile_num_sub_groups, std::uint32_t, 0);
SHEATH_SYCL_INFO(max_sub_group_size, std::uint32_t, sheath::abi::sub_group_size);
SHEATH_SYCL_INFO(compile_sub_group_size, std::uint32_t, detail::trait_of(it, detail::trait_kind::sub_group_size).first);
} // namespace info::kernel_device_specific

class kernel {
public:
  kernel() = delete;
  template <class Handle, detail::when_handle<Handle, _cl_kernel> = 0>
  kernel(const Handle &native) : kernel(detail::opencl_objects<Handle>::make(native)) {}
  template <class Handle, detail::when_handle<Handle, _cl_kernel> = 0>
  kernel(const Handle &native, const context &home) : kernel(detail::opencl_objects<Handle>::make(native, home)) {}
  SHEATH_SYCL_OPENCL_GET

  backend get_backend() const noexcept { return bundle_.get_backend(); }
  context get_context() const { return bundle_.get_context(); }
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const { return bundle_; }

  template <class Descriptor>
  typename Descriptor::return_type get_info() const {
    return Descriptor::of(*detail::inside::state(state_).code);
  }
  template <class Descriptor>
  typename Descriptor::return_type get_info(const device &on) const {
    std::uint32_t items = 0;
    if (native_.get() == nullptr)
      items = detail::inside::state(state_).largest_group(on);
    else if (on.get_backend() == backend::opencl)
      detail::check(detail::runtime::opencl::largest_group(*detail::inside::state(on), native_->handle, items));
    if (items == 0)
      detail::raise(errc::invalid, "the kernel is not compatible with this device");
    return Descriptor::of(*detail::inside::state(state_).code, items);
  }
  SHEATH_SYCL_BACKEND_INFO

  friend bool operator==(const kernel &a, const kernel &b) {
    return a.state_ == b.state_ && a.native_handle() == b.native_handle() && a.get_context() == b.get_context();
  }
  friend bool operator!=(const kernel &a, const kernel &b) { return !(a == b); }

private:
  friend detail::inside;
  template <class Later>
  friend struct detail::opencl_objects;
  kernel(kernel_id which, const kernel_bundle<bundle_state::executable> &bundle) : state_(which), bundle_(bundle) {}
  kernel(const detail::counted<detail::native_kernel> &code, const kernel_bundle<bundle_state::executable> &bundle)
      : state_(detail::inside::make<kernel_id>(detail::kernel_place{&code->code, nullptr})), bundle_(bundle),
        native_(code) {}

  void *native_handle() const { return native_.get() != nullptr ? native_->handle : nullptr; }

  kernel_id state_;
  kernel_bundle<bundle_state::executable> bundle_;
  detail::counted<detail::native_kernel> native_; ///< null unless it is from `make_kernel`
};

} // namespace sycl

SHEATH_SYCL_HASH(sycl::kernel, std::hash<sycl::kernel_id>()(sycl::detail::inside::state(object)) +
                                   std::hash<sycl::context>()(object.get_context()));

// Kernels that OpenCL has built from its own source: sycl::kernel for them, their arguments and their launches.
#pragma once

#include <sycl/buffer_interop.hpp>
#include <sycl/kernel.hpp>

namespace sycl {
namespace detail {

/// A launch of such a kernel, which lives until the driver has been given it.
struct native_command {
  using argument = runtime::opencl::kernel_argument;

  counted<native_kernel> code;
  runtime::opencl::native_launch launch{};
  std::vector<argument> arguments;
  std::vector<std::vector<unsigned char>> values;
};

/// Holds a group's `native_command` until it is submitted.
class native_command_hook final : public submit_hook {
public:
  static native_command &of(command_group &group) {
    if (group.find_hook(&tag) == nullptr)
      group.add(new native_command_hook);
    return *static_cast<native_command_hook *>(group.find_hook(&tag))->command_;
  }

  ~native_command_hook() override { delete command_; }

  void before(command_group &group) override {
    if (group.work.code != nullptr)
      raise(errc::invalid, "only a kernel from make_kernel takes arguments by set_arg");
    if (is_launched_ = group.work.kind == runtime::command_kind::native_launch; !is_launched_)
      return;
    command_->launch.arguments = command_->arguments.data();
    command_->launch.argument_count = command_->arguments.size();
    group.work.source = &command_->launch;
    group.work.target = command_;
    group.work.call = [](void *command) noexcept { delete static_cast<native_command *>(command); };
  }
  void after(runtime::event /*submitted*/) override { command_ = is_launched_ ? nullptr : command_; }
  const void *subject() const override { return &tag; }

private:
  native_command_hook() { runtime::refuse_if_sealed("launching a kernel of OpenCL's own"); }

  static inline const char tag = 0;
  native_command *command_ = new native_command;
  bool is_launched_ = false;
};

template <class Later>
struct opencl_objects {
  using form = runtime::opencl::kernel_argument::form;
  /// It depends on the parameter, so that nothing is instantiated for a program that has no use for it.
  static constexpr backend opencl = (void(sizeof(Later *)), backend::opencl);

  // For the constructors and the `get` of SYCL 1.2.1.
  static platform make(_cl_platform_id *handle) { return make_platform<opencl>(handle); }
  static device make(_cl_device_id *handle) { return make_device<opencl>(handle); }
  static context make(_cl_context *handle, const async_handler &on_error) {
    return make_context<opencl>(handle, on_error);
  }
  static queue make(_cl_command_queue *handle) { return make(handle, context_of(handle_kind::queue, handle), {}); }
  static queue make(_cl_command_queue *handle, const context &home, const async_handler &on_error) {
    return make_queue<opencl>(handle, home, on_error);
  }
  static event make(_cl_event *handle, const context &home) { return make_event<opencl>(handle, home); }
  template <class T, class Allocator>
  static auto make(_cl_mem *handle, const context &home, const event &available) {
    return make_buffer<opencl, T, 1, Allocator>(handle, home, available);
  }
  static kernel make(_cl_kernel *handle) { return make(handle, context_of(handle_kind::kernel, handle)); }
  static kernel make(_cl_kernel *handle, const context &home) {
    expect_context<opencl>(handle_kind::kernel, handle, home);
    const counted<native_kernel> code(new native_kernel(handle));
    return inside::make<kernel>(
        code, inside::make<kernel_bundle<bundle_state::executable>>(home, home.get_devices(), home.get_devices()));
  }

  template <class Object>
  static auto get(const Object &object) {
    if constexpr (std::is_same_v<Object, kernel>)
      return with_reference<opencl>(handle_kind::kernel, handle_of(object));
    else
      return get_native<opencl>(object);
  }

  /// A pointer is taken for USM, unless it is one of OpenCL's own handles.
  template <class T>
  static void set(handler &group, unsigned index, const T &value) {
    native_command &command = native_command_hook::of(inside::state(group));
    if constexpr (decltype(is_local(&value))::value) {
      command.arguments.push_back({index, form::local, value.byte_size(), nullptr});
    } else if constexpr ((std::is_pointer_v<T> || std::is_null_pointer_v<T>) &&
                         !is_one_of<T, _cl_mem *, _cl_sampler *, _cl_command_queue *>) {
      command.arguments.push_back({index, form::address, 0, value});
    } else {
      static_assert(is_device_copyable_v<T>, "an argument is an accessor, a pointer or a device-copyable value");
      const auto *bytes = reinterpret_cast<const unsigned char *>(&value);
      const std::size_t size = sizeof(T[1]);
      command.arguments.push_back({index, form::value, size, command.values.emplace_back(bytes, bytes + size).data()});
    }
  }

  /// The kernel sees the whole buffer, whatever the accessor's offset.
  template <class T, int D, access_mode Mode, target Target, access::placeholder P,
            when<Target == target::device || Target == target::constant_buffer> = 0>
  static void set(handler &group, unsigned index, const accessor<T, D, Mode, Target, P> &used) {
    group.require(used);
    const auto &view = inside::state(used);
    const T *corner = view.token != 0 ? view.corner_on(place_for(inside::state(group), false)) : nullptr;
    set(group, index, corner - linear_index(view.offset, view.whole));
  }

  template <int D>
  static void launch(command_group &group, const kernel &object, const range<D> &global, const range<D> *local,
                     const id<D> &offset) {
    if (object.native_.get() == nullptr)
      raise(errc::invalid, "only a kernel from make_kernel can be launched as an object; call use_kernel_bundle");
    expect_backend<opencl>(group.to.on.get_backend());
    for (int d = 0; d < D && local != nullptr; ++d)
      if ((*local)[d] == 0 || global[d] % (*local)[d] != 0)
        raise(errc::nd_range, "the global size is not a multiple of the group size");
    group.begin(runtime::command_kind::native_launch, global.size() == 0);
    native_command &command = native_command_hook::of(group);
    command.code = object.native_;
    command.launch.kernel = object.native_->handle;
    command.launch.dimensions = D;
    for (int d = 0; d < D; ++d) {
      command.launch.global[D - 1 - d] = global[d];
      command.launch.items[D - 1 - d] = local != nullptr ? (*local)[d] : 0;
      command.launch.offset[D - 1 - d] = offset[d];
    }
  }

private:
  template <class T, int D>
  static std::true_type is_local(const local_accessor<T, D> *);
  static std::false_type is_local(const void *);

  static _cl_kernel *handle_of(const kernel &object) {
    expect_backend<opencl>(object.get_backend());
    void *handle = object.native_.get() != nullptr ? object.native_->handle : nullptr;
    if (const device first = object.get_context().get_devices().front(); handle == nullptr)
      check(runtime::opencl::native_kernel(*inside::state(first), *inside::state(object.state_).code, handle));
    return static_cast<_cl_kernel *>(handle);
  }
};

} // namespace detail

template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel> &handle, const context &home) {
  return detail::opencl_objects<backend_traits<Backend>>::make(handle, home);
}

template <backend Backend>
backend_return_t<Backend, kernel> get_native(const kernel &object) {
  return detail::opencl_objects<backend_traits<Backend>>::get(object);
}

} // namespace sycl

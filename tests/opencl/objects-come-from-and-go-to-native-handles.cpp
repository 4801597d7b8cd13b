// REQUIRES: opencl
// RUN: sheath++ -O0 -I %root/tests --targets=cpu,spirv %s -lOpenCL -o %t && on-opencl %t
#include "Inputs/plain_opencl.hpp"

namespace {

constexpr sycl::backend opencl = sycl::backend::opencl;

constexpr const char *source = R"(
kernel void add(global const float *a, global const float *b, global float *sum) {
  sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}
kernel void mirror(global int *rows, local int *kept, int extra) {
  size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  kept[get_local_id(0)] = rows[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  rows[at] = kept[get_local_size(0) - 1 - get_local_id(0)] + extra;
})";

/// As the classes of Boost.Compute are.
template <class Handle>
struct wrapped {
  operator Handle() const { return handle; }
  Handle handle;
};

void trisycl_runs_a_kernel_from_source_on_buffers(const plain_opencl &own, cl_program program) {
  float a[] = {1, 2, 3}, b[] = {5, 6, 8}, c[3] = {};
  sycl::queue queue{wrapped<cl_command_queue>{own.queue}};
  sycl::buffer<float> left{std::begin(a), std::end(a)}, right{std::begin(b), std::end(b)};
  {
    sycl::buffer<float> sum{c, 3};
    const sycl::kernel add{wrapped<cl_kernel>{clCreateKernel(program, "add", nullptr)}};
    queue.submit([&](sycl::handler &handler) {
      handler.set_args(left.get_access<sycl::access::mode::read>(handler),
                       right.get_access<sycl::access::mode::read>(handler),
                       sum.get_access<sycl::access::mode::write>(handler));
      handler.parallel_for(3, add);
    });
  }
  EXPECT(c[0] == 6 && c[1] == 8 && c[2] == 11 && queue.get() == own.queue);
}

void handles_come_back(const plain_opencl &own, const sycl::context &context, const sycl::queue &queue) {
  EXPECT(sycl::get_native<opencl>(sycl::make_platform<opencl>(own.platform)) == own.platform);
  EXPECT(sycl::get_native<opencl>(queue.get_device()) == own.device);
  EXPECT(sycl::make_device<opencl>(own.device) == sycl::device());
  EXPECT(sycl::get_native<opencl>(context) == own.context && sycl::get_native<opencl>(queue) == own.queue);
  EXPECT_ERROR(invalid, sycl::make_queue<opencl>(own.queue, sycl::context()));
  EXPECT_ERROR(backend_mismatch, sycl::get_native<sycl::backend::ext_sheath_cuda>(queue));
}

void both_kinds_of_kernel_share_a_memory_object(const plain_opencl &own, sycl::queue &queue,
                                                const sycl::kernel &mirror) {
  int values[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  cl_mem memory = clCreateBuffer(own.context, CL_MEM_READ_WRITE, sizeof values, nullptr, nullptr);
  cl_event gate = clCreateUserEvent(own.context, nullptr), written = nullptr;
  cl_command_queue other = clCreateCommandQueueWithProperties(own.context, own.device, nullptr, nullptr);
  clEnqueueWriteBuffer(other, memory, CL_FALSE, 0, sizeof values, values, 1, &gate, &written);
  {
    const sycl::event available = sycl::make_event<opencl>(written, queue.get_context());
    sycl::buffer<int> rows = sycl::make_buffer<opencl, int>(memory, queue.get_context(), available);
    queue.submit([&](sycl::handler &handler) {
      handler.set_args(sycl::accessor(rows, handler), sycl::local_accessor<int>(4, handler), 10);
      handler.parallel_for(sycl::nd_range<2>({2, 4}, {1, 4}), mirror);
    });
    const sycl::event doubled = queue.submit([&](sycl::handler &handler) {
      const sycl::accessor all(rows, handler);
      handler.parallel_for(8, [=](sycl::id<1> i) { all[i] *= 2; });
    });
    const std::vector<cl_event> native = sycl::get_native<opencl>(doubled);
    clSetUserEventStatus(gate, CL_COMPLETE);
    EXPECT(native.size() == 1 && clWaitForEvents(1, native.data()) == CL_SUCCESS);
    EXPECT(sycl::get_native<opencl>(rows) == std::vector{memory});
  }
  clEnqueueReadBuffer(own.queue, memory, CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr);
  EXPECT(values[0] == 26 && values[3] == 20 && values[4] == 34);
}

void arguments_may_be_usm_and_are_checked(sycl::queue &queue, const sycl::kernel &mirror) {
  const shared_array<int> row(queue, 2);
  row[0] = 5;
  const auto launch = [&](auto extra) {
    queue.submit([&](sycl::handler &handler) {
      handler.set_args(row.data, sycl::local_accessor<int>(2, handler), extra);
      handler.parallel_for(sycl::nd_range<1>(2, 2), mirror);
    });
    queue.wait();
  };
  EXPECT_ERROR(kernel_argument, launch(1L));
  launch(1);
  EXPECT(row[0] == 1 && row[1] == 6 && mirror.get_info<sycl::info::kernel::num_args>() == 3);
}

void a_buffer_lends_its_memory() {
  sycl::queue queue;
  sycl::buffer<int> numbers(64);
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor all(numbers, handler, sycl::write_only);
    handler.host_task([=](const sycl::interop_handle &native) {
      const int seven = 7;
      clEnqueueFillBuffer(native.get_native_queue<opencl>(), native.get_native_mem<opencl>(all).front(), &seven,
                          sizeof seven, 0, all.byte_size(), 0, nullptr, nullptr);
    });
  });
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor all(numbers, handler);
    handler.parallel_for(64, [=](int i) { all[i] += i; });
  });
  int last = 0;
  clEnqueueReadBuffer(sycl::get_native<opencl>(queue), sycl::get_native<opencl>(numbers).front(), CL_TRUE,
                      63 * sizeof last, sizeof last, &last, 0, nullptr, nullptr);
  EXPECT(last == 70 && sycl::host_accessor(numbers)[1] == 8);
}

} // namespace

int main() {
  for (const cl_command_queue_properties order : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    const plain_opencl own(order);
    cl_program program = own.from_source(source);
    trisycl_runs_a_kernel_from_source_on_buffers(own, program);

    const sycl::context context = sycl::make_context<opencl>(own.context);
    sycl::queue queue = sycl::make_queue<opencl>(own.queue, context);
    cl_kernel native = clCreateKernel(program, "mirror", nullptr);
    const sycl::kernel mirror = sycl::make_kernel<opencl>(native, context);
    EXPECT(queue.is_in_order() == (order == 0) && sycl::get_native<opencl>(mirror) == native);
    handles_come_back(own, context, queue);
    both_kinds_of_kernel_share_a_memory_object(own, queue, mirror);
    arguments_may_be_usm_and_are_checked(queue, mirror);
  }
  a_buffer_lends_its_memory();
  return finish();
}

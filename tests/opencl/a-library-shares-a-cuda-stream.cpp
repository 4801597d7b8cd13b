// The driver's own functions stand for a vendor's library.
//
// RUN: sheath++ -O0 -I %root/tests --targets=cpu,compute_75 %s -o %t && on-stand-in %t
#include "sycl/check.hpp"

#include <dlfcn.h>

namespace {

constexpr sycl::backend cuda = sycl::backend::ext_sheath_cuda;
constexpr std::size_t count = 1 << 20;

template <class... Arguments>
void driver(const char *name, Arguments... arguments) {
  static void *library = dlopen("libcuda.so.1", RTLD_NOW);
  EXPECT(reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name))(arguments...) == 0);
}

void library_fill(CUstream_st *stream, int *data, int value) { driver("cuMemsetD32Async", data, value, count, stream); }

void add_index(sycl::queue &queue, int *data) {
  queue.parallel_for(count, [=](int i) { data[i] += i; });
}

int last_of(sycl::queue &queue, const int *data) {
  int found = 0;
  queue.copy(data + count - 1, &found, 1).wait();
  return found - static_cast<int>(count - 1);
}

void the_queue_lends_its_stream(sycl::queue &queue, int *data) {
  add_index(queue, data);
  CUstream_st *stream = sycl::get_native<cuda>(queue);
  library_fill(stream, data, 1);
  add_index(queue, data);
  EXPECT(last_of(queue, data) == 1);

  int *seen = sycl::malloc_host<int>(count, queue);
  library_fill(stream, seen, 2);
  queue.wait(); // for the library's work too
  EXPECT(seen[count - 1] == 2);
  sycl::free(seen, queue);
}

void a_queue_takes_the_programs_stream(const sycl::context &context, int *data) {
  CUstream_st *stream = nullptr;
  driver("cuStreamCreate", &stream, 1U);
  sycl::queue queue = sycl::make_queue<cuda>(stream, context);
  library_fill(stream, data, 3);
  add_index(queue, data);
  EXPECT(sycl::get_native<cuda>(queue) == stream && queue.is_in_order() && last_of(queue, data) == 3);
}

void a_host_task_reaches_a_buffer() {
  sycl::queue queue;
  sycl::buffer<int> numbers(count);
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor all(numbers, handler, sycl::write_only);
    handler.host_task([=](const sycl::interop_handle &native) {
      library_fill(native.get_native_queue<cuda>(), native.get_native_mem<cuda>(all), 4);
    });
  });
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor all(numbers, handler);
    handler.parallel_for(count, [=](int i) { all[i] += i; });
  });
  EXPECT(sycl::host_accessor(numbers)[count - 1] == count + 3);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *data = sycl::malloc_device<int>(count, queue);
  EXPECT(sycl::make_device<cuda>(sycl::get_native<cuda>(queue.get_device())) == queue.get_device());
  EXPECT(sycl::get_native<cuda>(queue.get_context()) != nullptr);
  the_queue_lends_its_stream(queue, data);
  a_queue_takes_the_programs_stream(queue.get_context(), data);
  a_host_task_reaches_a_buffer();
  sycl::free(data, queue);
  return finish();
}

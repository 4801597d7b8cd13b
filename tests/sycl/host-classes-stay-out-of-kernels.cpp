// The device compiler meets the host's constructors, their aliases and their variables. No device's code may keep them.
// RUN: sheath++ %s -o %t
// RUN: %t
#include <sheath/usm_sycl.hpp>

int doublings = 0;

template <class T>
struct doubler {
  explicit doubler(T start);
  virtual ~doubler();

  sycl::queue queue;
  T *value = sycl::malloc_shared<T>(1, queue);
};

template <class T>
doubler<T>::doubler(T start) {
  ++doublings;
  queue.single_task([=, target = value] { *target = 2 * start; }).wait();
}

template <class T>
doubler<T>::~doubler() {
  sycl::free(value, queue);
}

template struct doubler<int>;

struct settings {
  settings();
  virtual ~settings();
  int start;
};

settings::settings() : start(21) {}
settings::~settings() = default;

const settings global;

int main() { return *doubler<int>(global.start).value != 42 || doublings != 1; }

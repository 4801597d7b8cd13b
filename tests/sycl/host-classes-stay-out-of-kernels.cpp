// Clang gives constructors and destructors aliases, which no device's code may keep.
// RUN: sheath++ %s -o %t
// RUN: %t
#include <sheath/usm_sycl.hpp>

template <class T>
struct doubler {
  explicit doubler(T start);
  virtual ~doubler();

  sycl::queue queue;
  T *value = sycl::malloc_shared<T>(1, queue);
};

template <class T>
doubler<T>::doubler(T start) {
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
bool is_mutable = false;
std::vector<sycl::device> devices;

int main() { return *doubler<int>(global.start).value != 42; }

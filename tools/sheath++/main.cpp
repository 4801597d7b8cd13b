// sheath++: a SYCL compiler that takes Clang's options.
#include "driver/driver.hpp"
#include "report/crash.hpp"

int main(int argc, const char **argv) {
  sheath::report::report_crashes(argv[0], sheath::report::format::text);
  return sheath::driver::run(llvm::ArrayRef(argv, argc).drop_front());
}

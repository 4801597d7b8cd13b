// Finds glibc's vector maths when the program starts, because which functions it has depends on its version.
#include <sheath/abi/cpu_support.hpp>

#include <dlfcn.h>

void *__sheath_find_vector_maths(const char *name) noexcept {
  static void *const library = dlopen("libmvec.so.1", RTLD_LAZY | RTLD_LOCAL);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

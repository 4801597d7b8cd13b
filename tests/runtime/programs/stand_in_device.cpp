// The stand-in driver's device, memory and modules.
#include "stand_in.hpp"

#include <sheath/abi/guards.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <link.h>
#include <map>
#include <span>
#include <string>

namespace stand_in {
namespace {

/// It holds no pointer into the memory, so that LeakSanitizer notices if the runtime loses its own.
struct region {
  std::size_t bytes;
  place where;
};

[[clang::no_destroy]] std::recursive_mutex driver_lock;
[[clang::no_destroy]] std::map<std::string, int> counts;
[[clang::no_destroy]] std::map<const char *, region> regions_by_end;
[[clang::no_destroy]] std::map<std::string, sheath::abi::kernel> runtime_kernels = {
    {"sheath_copy_bytes", {}}, {"sheath_copy_words", {}}, {"sheath_fill_words", {}}};
long calls = 0;
std::size_t bytes_in_use = 0;

long setting(const char *name, long otherwise) {
  const char *chosen = std::getenv(name);
  return chosen != nullptr ? std::strtol(chosen, nullptr, 10) : otherwise;
}

int architecture() { return static_cast<int>(setting("STAND_IN_ARCHITECTURE", 90)); }
std::size_t capacity() { return setting("STAND_IN_MEGABYTES", 4096) << 20; }

[[gnu::destructor]] void print_counts() {
  if (std::getenv("STAND_IN_COUNT") == nullptr)
    return;
  std::printf("calls %ld\n", calls);
  for (const auto &[name, count] : counts)
    std::printf("%s %d\n", name.c_str(), count);
}

result allocate(void **start, std::size_t bytes, place where) {
  if (bytes > capacity() - bytes_in_use || posix_memalign(start, 256, bytes) != 0)
    return out_of_memory;
  bytes_in_use += bytes;
  std::memset(*start, 0xcd, bytes);
  regions_by_end[static_cast<char *>(*start) + bytes] = {bytes, where};
  return ok;
}

result forget(const char *start, place where) {
  const auto found = regions_by_end.upper_bound(start);
  if (found == regions_by_end.end() || found->first - found->second.bytes != start || found->second.where != where)
    return invalid_value;
  regions_by_end.erase(found);
  return ok;
}

result release(char *start, place where) {
  const auto found = regions_by_end.upper_bound(start);
  const std::size_t bytes = found != regions_by_end.end() ? found->first - start : 0;
  if (const result outcome = forget(start, where); outcome != ok)
    return outcome;
  bytes_in_use -= bytes;
  std::free(start);
  return ok;
}

struct kernel_search {
  const char *name;
  const sheath::abi::kernel *found;
  const sheath::abi::guards *guarded =
      nullptr; ///< those that name a tolerant variant; a second search finds their kernel
};

/// The name that the runtime passes is the very pointer that the kernel's descriptor holds, in the program's data.
[[clang::no_sanitize("address", "thread")]] int search_data(dl_phdr_info *object, std::size_t /*size*/, void *state) {
  auto &search = *static_cast<kernel_search *>(state);
  for (const auto &segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0)
      continue;
    const std::uintptr_t start = (object->dlpi_addr + segment.p_vaddr + 7) / 8 * 8;
    for (std::uintptr_t at = start; at + sizeof *search.found <= start + segment.p_filesz; at += 8) {
      const auto *candidate = reinterpret_cast<const sheath::abi::kernel *>(at);
      if (const auto *guards = reinterpret_cast<const sheath::abi::guards *>(at);
          guards->cuda_tolerant_name == search.name && guards->formula_count - 1 < sheath::abi::max_formulas)
        search.guarded = guards;
      if ((candidate->cuda_name == search.name || candidate->cuda_fast_name == search.name ||
           (search.guarded != nullptr && candidate->guarded == search.guarded)) &&
          candidate->closure_size - 1 < 4096 && candidate->max_items - 1 < sheath::abi::max_group_size) {
        search.found = candidate;
        return 1;
      }
    }
  }
  return 0;
}

} // namespace

call::call(const char *name) : lock(driver_lock) {
  ++counts[name];
  const char *failing = std::getenv("STAND_IN_FAIL");
  if (++calls; failing != nullptr && (std::strcmp(failing, name) == 0 || failing == std::to_string(calls)))
    failure = static_cast<result>(setting("STAND_IN_ERROR", illegal_address));
}

place place_of(const void *start, std::size_t bytes) {
  const auto *first = static_cast<const char *>(start);
  const auto next = regions_by_end.upper_bound(first);
  if (next == regions_by_end.end() || next->first - next->second.bytes >= first + bytes)
    return place::pageable;
  return next->first - next->second.bytes <= first && first + bytes <= next->first ? next->second.where
                                                                                   : place::straddling;
}

extern "C" {

result cuGetErrorString(result code, const char **text) {
  *text = code == illegal_address ? "an illegal memory access was encountered" : "the stand-in refuses this";
  return ok;
}

STAND_IN_SIMPLE(cuInit, (unsigned), )
STAND_IN_SIMPLE(cuDriverGetVersion, (int *version), *version = 12090)
STAND_IN_SIMPLE(cuDeviceGetCount, (int *count), *count = 1)
STAND_IN_SIMPLE(cuDeviceGet, (int *device, int index), *device = index)
STAND_IN_SIMPLE(cuDeviceGetName, (char *name, int size, int), std::snprintf(name, size, "Stand-in GPU"))
STAND_IN_SIMPLE(cuDeviceTotalMem_v2, (std::size_t *bytes, int), *bytes = capacity())
STAND_IN_SIMPLE(cuMemGetInfo_v2, (std::size_t *left, std::size_t *all), *all = capacity(), *left = *all - bytes_in_use)
STAND_IN_SIMPLE(cuDevicePrimaryCtxRetain, (void **context, int), *context = &calls)
STAND_IN_SIMPLE(cuCtxSetCurrent, (void *), )
STAND_IN_SIMPLE(cuCtxSynchronize, (), finish_all_streams())
STAND_IN_SIMPLE(cuModuleLoadData, (void **module, const void *), *module = new int)
STAND_IN_SIMPLE(cuFuncGetAttribute, (int *value, int which, void *), *value = which == 0 ? 1024 : 256)
STAND_IN_SIMPLE(cuFuncSetAttribute, (void *, int, int), )
STAND_IN_SIMPLE(cuMemHostGetDevicePointer_v2, (void **mapped, void *start, unsigned), *mapped = start)
STAND_IN_SIMPLE(cuMemPrefetchAsync, (void *, std::size_t, int, void *), )
STAND_IN_SIMPLE(cuMemAlloc_v2, (void **start, std::size_t bytes), return allocate(start, bytes, place::device))
STAND_IN_SIMPLE(cuMemAllocManaged, (void **start, std::size_t bytes, unsigned),
                return allocate(start, bytes, place::device))
STAND_IN_SIMPLE(cuMemHostAlloc, (void **start, std::size_t bytes, unsigned),
                return allocate(start, bytes, place::pinned))
STAND_IN_SIMPLE(cuMemFree_v2, (char *start), return release(start, place::device))
STAND_IN_SIMPLE(cuMemFreeHost, (char *start), return release(start, place::pinned))
STAND_IN_SIMPLE(cuMemHostUnregister, (char *start), return forget(start, place::pinned))

result cuDeviceGetAttribute(int *value, int which, int /*device*/) {
  STAND_IN_CALL;
  const bool embedded = architecture() == 87;
  const std::map<int, int> answers = {
      {2, 1024},       {3, 1024},       {4, 64},       {13, 1'000'000},           {16, 4},
      {18, embedded},  {32, 0},         {38, 1 << 20}, {75, architecture() / 10}, {76, architecture() % 10},
      {89, !embedded}, {91, !embedded}, {97, 65536}};
  if (!answers.contains(which))
    return invalid_value;
  *value = answers.at(which);
  return ok;
}

result cuModuleGetFunction(const sheath::abi::kernel **function, void * /*module*/, const char *name) {
  STAND_IN_CALL;
  if (const auto own = runtime_kernels.find(name); own != runtime_kernels.end()) {
    own->second.cuda_name = own->first.c_str();
    *function = &own->second;
    return ok;
  }
  kernel_search search{name, nullptr};
  if (dl_iterate_phdr(search_data, &search) == 0)
    dl_iterate_phdr(search_data, &search);
  *function = search.found;
  return search.found != nullptr ? ok : not_found;
}

result cuMemHostRegister_v2(const char *start, std::size_t bytes, unsigned /*flags*/) {
  STAND_IN_CALL;
  if (place_of(start, bytes) != place::pageable)
    return already_registered;
  regions_by_end[start + bytes] = {bytes, place::pinned};
  return ok;
}
}

} // namespace stand_in

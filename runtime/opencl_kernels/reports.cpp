// What a kernel tells the host: its output, its failed assertions and its failed checks.
#include <sheath/abi/guards.hpp>
#include <sheath/abi/spirv.hpp>

namespace sheath::runtime {

extern "C" {

/// Null if the log has no room for a record of this many words.
std::uint64_t *sheath_begin_record(abi::spirv_log *log, std::uint32_t words) {
  if (__atomic_load_n(&log->used, __ATOMIC_RELAXED) > abi::spirv_log::capacity) // so that the count cannot wrap
    return nullptr;
  const std::uint32_t start = __atomic_fetch_add(&log->used, words, __ATOMIC_RELAXED);
  return start + words <= abi::spirv_log::capacity ? log->words + start : nullptr;
}

/// Of text with its zero. What would fill the log is cut off.
std::uint32_t sheath_count_words(const char *text) {
  std::uint32_t length = 0;
  while (text != nullptr && length < abi::spirv_log::capacity && text[length] != '\0')
    ++length;
  return length / 8 + 1;
}

/// The log holds zeros wherever nothing has been written.
void sheath_write_text(char *to, const char *text, std::uint32_t words) {
  for (std::uint32_t at = 0; text != nullptr && at < 8 * words - 1 && text[at] != '\0'; ++at)
    to[at] = text[at];
}

void sheath_stop(abi::spirv_log *log, std::uint32_t launch_number) {
  __atomic_store_n(&log->has_failed, 1, __ATOMIC_RELAXED);
  __atomic_store_n(&log->stopped, launch_number, __ATOMIC_RELAXED);
}

/// `before` and `size` are the bounds of the tag's region, and the last three are the work-item's global id.
void sheath_report_check(abi::spirv_log *log, std::uint32_t launch_number, abi::failed_check *to,
                         const abi::kernel *code, std::uint32_t tag, std::uint64_t position, std::uint64_t before,
                         std::uint64_t size, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
  __atomic_store_n(&log->stopped, launch_number, __ATOMIC_RELAXED);
  abi::failed_check &record = *to;
  if (std::uint32_t expected = abi::failed_check::vacant;
      __atomic_load_n(&record.state, __ATOMIC_RELAXED) != expected ||
      !__atomic_compare_exchange_n(&record.state, &expected, abi::failed_check::claimed, false, __ATOMIC_RELAXED,
                                   __ATOMIC_RELAXED))
    return;
  record.tag = tag;
  record.code = code;
  record.position = position;
  record.limits.before = before;
  record.limits.size = size;
  record.work_item[0] = x;
  record.work_item[1] = y;
  record.work_item[2] = z;
  __atomic_store_n(&record.state, abi::failed_check::written, __ATOMIC_RELEASE);
}

} // extern "C"
} // namespace sheath::runtime

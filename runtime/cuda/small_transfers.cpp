#include "cuda/small_transfers.hpp"

#include <cstring>

namespace sheath::runtime::cuda {
namespace {

/// Above this the copy engines' speed makes up for their delay.
constexpr std::size_t max_bytes = 256 << 10;
constexpr unsigned group_size = 256;

/// Work-item i stores element i of `target`. `load` leaves it in %value, from `source`.
#define SHEATH_TRANSFER(name, type, size, load)                                                                        \
  ".visible .entry " name "(.param .u64 target, .param .u64 source, .param .u32 count) {\n"                            \
  "  .reg .b32 %value, %group, %size, %i, %count; .reg .b64 %target, %source; .reg .pred %beyond;\n"                   \
  "  mov.u32 %group, %ctaid.x; mov.u32 %size, %ntid.x; mov.u32 %i, %tid.x; mad.lo.u32 %i, %group, %size, %i;\n"        \
  "  ld.param.u32 %count, [count]; setp.ge.u32 %beyond, %i, %count; @%beyond ret;\n"                                   \
  "  ld.param.u64 %source, [source]; " load "\n"                                                                       \
  "  ld.param.u64 %target, [target]; mad.wide.u32 %target, %i, " size ", %target;\n"                                   \
  "  st.global." type " [%target], %value; ret;\n}\n"
#define SHEATH_COPY(name, type, size)                                                                                  \
  SHEATH_TRANSFER(name, type, size,                                                                                    \
                  "mad.wide.u32 %source, %i, " size ", %source; ld.global." type " %value, [%source];")

// clang-format off
constexpr char code[] =
    ".version 6.3\n.target sm_53\n.address_size 64\n"
    SHEATH_COPY("sheath_copy_bytes", "u8", "1")
    SHEATH_COPY("sheath_copy_words", "u32", "4")
    SHEATH_TRANSFER("sheath_fill_words", "u32", "4", "cvt.u32.u64 %value, %source;");
// clang-format on

} // namespace

void small_transfers::load() {
  if (std::exchange(was_tried_, true) || driver.load_module(&module_, code) != ok)
    return;
  for (const auto &[function, name] : {std::pair{&copy_bytes_, "sheath_copy_bytes"},
                                       {&copy_words_, "sheath_copy_words"},
                                       {&fill_words_, "sheath_fill_words"}})
    if (driver.find_function(function, module_, name) != ok)
      *function = nullptr;
}

status small_transfers::enqueue(handle native, const command &work, bool &taken) const {
  std::uint64_t target = address_of(work.target);
  std::uint64_t source = address_of(work.source);
  const bool in_words = (target | source | work.bytes) % 4 == 0;
  handle function = nullptr;
  if (work.kind == command_kind::copy) {
    function = in_words ? copy_words_ : copy_bytes_;
  } else if (work.kind == command_kind::fill && in_words && 4 % work.payload_size == 0) {
    function = fill_words_;
    for (std::size_t at = 0; at < 4; at += work.payload_size)
      std::memcpy(reinterpret_cast<char *>(&source) + at, work.payload, work.payload_size);
  }
  taken = function != nullptr && work.bytes <= max_bytes;
  if (!taken)
    return status::success;

  auto count = static_cast<unsigned>(work.bytes / (in_words ? 4 : 1));
  void *arguments[] = {&target, &source, &count};
  return check(
      driver.launch(function, divide_up(count, group_size), 1, 1, group_size, 1, 1, 0, native, arguments, nullptr),
      "making a graph");
}

} // namespace sheath::runtime::cuda

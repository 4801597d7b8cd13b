#include "cuda/commands.hpp"

#include "cuda/pinned.hpp"

#include <algorithm>
#include <cstring>

namespace sheath::runtime::cuda {
namespace {

constexpr std::uint32_t max_slice = 65535;

enum class place { pageable, pinned, device };

/// Where the driver finds a range. One that is only partly pinned counts as pageable.
place place_of(const void *start, std::size_t bytes) {
  allocation found{};
  if (find_allocation(start, found) && found.home->info.kind == backend::cuda) {
    const bool on_device = found.kind == memory_kind::device || static_cast<gpu *>(found.home)->is_managed(found.kind);
    return on_device ? place::device : place::pinned;
  }
  for (std::size_t done = 0; done < bytes;) {
    const run next = pinned_run(address_of(start) + done, bytes - done);
    if (!next.pinned)
      return place::pageable;
    done += next.bytes;
  }
  return place::pinned;
}

handle variant_for(const gpu &on, const command &launch) {
  const auto &loaded = launch.code->cuda[on.info.index];
  const std::uint32_t items = launch.shape.items[0] * launch.shape.items[1] * launch.shape.items[2];
  if (launch.is_fast && items <= loaded.fast_max_items)
    return loaded.fast_function;
  return launch.is_tolerable && items <= loaded.tolerant_max_items ? loaded.tolerant_function : loaded.function;
}

status launch(const gpu &on, handle native, const command &work) {
  for (std::uint32_t z = 0; z < work.shape.groups[2]; z += max_slice) {
    for (std::uint32_t y = 0; y < work.shape.groups[1]; y += max_slice) {
      const launch_slice slice(on, work, y, z);
      const kernel_parameters &p = slice.parameters;
      const result code = driver.launch(p.function, p.groups[0], p.groups[1], p.groups[2], p.items[0], p.items[1],
                                        p.items[2], p.shared_bytes, native, p.arguments, nullptr);
      if (code != ok) {
        const status failure = check(code, "launching");
        return fail(failure, "kernel %.200s: %s", work.code->code->source_name, last_message());
      }
    }
  }
  return status::success;
}

status copy(handle native, const command &work) {
  for (std::size_t done = 0; done < work.bytes;) {
    const device_address target = address_of(work.target) + done;
    const device_address source = address_of(work.source) + done;
    const std::size_t bytes = pinned_run(source, pinned_run(target, work.bytes - done).bytes).bytes;
    SHEATH_TRY(check(driver.copy(target, source, bytes, native), "copying"));
    done += bytes;
  }
  return status::success;
}

template <class Word>
Word word_at(const unsigned char *bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The driver fills with up to four bytes. A longer pattern is filled as columns of rows that are one pattern long.
status fill(handle native, const command &work) {
  constexpr const char *doing = "filling";
  const auto *pattern = static_cast<const unsigned char *>(work.payload);
  const std::size_t size = work.payload_size;
  const device_address target = address_of(work.target);
  const auto repeats_every = [&](std::size_t step) {
    return size % step == 0 && target % step == 0 && std::equal(pattern + step, pattern + size, pattern);
  };
  if (repeats_every(1))
    return check(driver.fill8(target, *pattern, work.bytes, native), doing);
  if (repeats_every(2))
    return check(driver.fill16(target, word_at<unsigned short>(pattern), work.bytes / 2, native), doing);
  if (repeats_every(4))
    return check(driver.fill32(target, word_at<unsigned>(pattern), work.bytes / 4, native), doing);

  const bool words = size % 4 == 0 && target % 4 == 0;
  const std::size_t rows = work.bytes / size;
  for (std::size_t at = 0; at < size; at += words ? 4 : 1)
    SHEATH_TRY(check(words ? driver.fill_rows32(target + at, size, word_at<unsigned>(pattern + at), 1, rows, native)
                           : driver.fill_rows8(target + at, size, pattern[at], 1, rows, native),
                     doing));
  return status::success;
}

status prefetch(const gpu &on, handle native, const command &work) {
  allocation found{};
  if (find_allocation(work.source, found) && found.home == &on && on.is_managed(found.kind))
    (void)driver.prefetch(address_of(work.source), work.bytes, on.ordinal, native); // only a hint
  return status::success;
}

} // namespace

launch_slice::launch_slice(const gpu &on, const command &launch, std::uint32_t first_y, std::uint32_t first_z)
    : slice_{{first_y, first_z}, {launch.shape.groups[1], launch.shape.groups[2]}},
      arguments_{const_cast<void *>(launch.payload), &slice_} {
  const auto &[groups, items] = launch.shape;
  parameters = {variant_for(on, launch),
                {groups[0], std::min(groups[1] - first_y, max_slice), std::min(groups[2] - first_z, max_slice)},
                {items[0], items[1], items[2]},
                launch.local_bytes,
                arguments_,
                nullptr};
}

bool is_host_work(const command &work) {
  if (work.kind == command_kind::copy)
    return place_of(work.target, 1) != place::device && place_of(work.source, 1) != place::device;
  allocation found{};
  return work.kind == command_kind::fill &&
         !(find_allocation(work.target, found) && found.home->info.kind == backend::cuda);
}

bool ends_with_its_call(const command &work) {
  return work.kind == command_kind::copy && work.bytes != 0 &&
         place_of(static_cast<const char *>(work.target) + work.bytes - 1, 1) == place::pageable &&
         place_of(work.source, 1) == place::device;
}

bool is_fully_asynchronous(const command &work) {
  if (work.kind == command_kind::launch)
    return work.shape.groups[1] <= max_slice && work.shape.groups[2] <= max_slice;
  if (work.kind != command_kind::copy)
    return work.kind == command_kind::fill && !is_host_work(work);
  const auto [nearer, further] = std::minmax({place_of(work.target, work.bytes), place_of(work.source, work.bytes)});
  return nearer != place::pageable && further == place::device;
}

status enqueue(const gpu &on, handle native, const command &work) {
  switch (work.kind) {
  case command_kind::launch:
    return launch(on, native, work);
  case command_kind::copy:
    return copy(native, work);
  case command_kind::fill:
    return fill(native, work);
  case command_kind::prefetch:
    return prefetch(on, native, work);
  default:
    return status::success;
  }
}

} // namespace sheath::runtime::cuda

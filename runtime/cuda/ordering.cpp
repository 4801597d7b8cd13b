#include "cuda/ordering.hpp"

#include "cuda/pinned.hpp"

#include <cstring>

namespace sheath::runtime::cuda {
namespace {

constexpr touch everything{0, UINTPTR_MAX, true};

/// Bounds the memory that the order of a batch takes.
constexpr std::size_t most_touches = 63;

/// The program's own memory has no known bounds, so all of it counts as one object, at an address that nothing has.
constexpr std::uintptr_t own_memory = 1;

/// A kernel may reach all of the allocation that a pointer leads into.
touch reach_of(const void *pointer, bool writes) {
  allocation found{};
  if (find_allocation(pointer, found))
    return {address_of(found.start), address_of(found.start) + found.bytes, writes};
  return pinned_run(address_of(pointer), 1).pinned ? touch{own_memory, own_memory + 1, writes} : everything;
}

void add_range(const void *start, std::size_t bytes, bool writes, footprint &found) {
  allocation unused{};
  found.push_back(find_allocation(start, unused) ? touch{address_of(start), address_of(start) + bytes, writes}
                                                 : touch{own_memory, own_memory + 1, writes});
}

bool conflict(const footprint &a, const footprint &b) {
  for (const touch &x : a)
    for (const touch &y : b)
      if ((x.writes || y.writes) && x.begin < y.end && y.begin < x.end)
        return true;
  return false;
}

} // namespace

void find_footprint(const command &work, footprint &found) {
  found.clear();
  if (work.kind != command_kind::launch) {
    add_range(work.target, work.bytes, true, found);
    if (work.kind == command_kind::copy)
      add_range(work.source, work.bytes, false, found);
    return;
  }
  const abi::kernel &code = *work.code->code;
  if (code.is_traced == 0 || code.prints != 0)
    return found.push_back(everything);
  for (const abi::argument &each : std::span(code.arguments, code.argument_count)) {
    const void *pointer = nullptr;
    if (each.use != abi::access::none)
      std::memcpy(static_cast<void *>(&pointer), static_cast<const char *>(work.payload) + each.offset, sizeof pointer);
    if (pointer != nullptr)
      found.push_back(reach_of(pointer, each.use == abi::access::write));
    if (found.size() > most_touches)
      return found.assign(1, everything);
  }
}

stored_vector<stored_vector<std::size_t>> order_of(const stored_vector<footprint> &commands) {
  stored_vector<stored_vector<std::size_t>> direct(commands.size());
  for (std::size_t later = 0; later < commands.size(); ++later) {
    stored_vector<bool> is_implied(later);
    for (std::size_t earlier = later; earlier-- > 0;) {
      if (!is_implied[earlier] && !conflict(commands[earlier], commands[later]))
        continue;
      if (!is_implied[earlier])
        direct[later].push_back(earlier);
      for (const std::size_t before : direct[earlier])
        is_implied[before] = true;
    }
  }
  return direct;
}

} // namespace sheath::runtime::cuda

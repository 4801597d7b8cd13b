#include "host/interpret/store.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::host {
namespace {

using term_test = llvm::function_ref<bool(const term *)>;

bool overlaps(const std::pair<const std::int64_t, cell> &each, byte_range range) {
  return range.overlaps({each.first, each.first + each.second.size});
}

pointer surviving(pointer address, term_test survives) {
  for (target &each : address.targets)
    if (each.offset != nullptr && !survives(each.offset))
      each.offset = nullptr;
  return address;
}

contents surviving(contents kept, term_test survives) {
  for (auto &[offset, each] : kept.cells)
    if (each.held.address)
      each.held.address = surviving(*each.held.address, survives);
  std::erase_if(kept.cells,
                [&](const auto &each) { return each.second.held.number && !survives(each.second.held.number); });
  kept.zero = false;
  kept.stray = surviving(kept.stray, survives);
  if (kept.extent != nullptr && !survives(kept.extent))
    kept.extent = nullptr;
  return kept;
}

/// What `bytes` holds in the place and of the kind of another object's cell.
value counterpart(const contents &bytes, std::int64_t offset, const cell &like, term_pool &terms) {
  const byte_range range{offset, offset + like.size};
  if (like.held.address)
    return {.address = bytes.pointers_in(range)};
  const auto found = bytes.cells.find(offset);
  if (found != bytes.cells.end() && found->second.size == like.size) {
    const term *number = found->second.held.number;
    return {number != nullptr && number->type == like.held.number->type ? number : nullptr};
  }
  const bool untouched = llvm::none_of(bytes.cells, [&](const auto &each) { return overlaps(each, range); });
  return {bytes.zero && untouched ? terms.constant(0, like.held.number->type) : nullptr};
}

contents merged(instance which, const contents &one, const contents &other, term_pool &terms, number_merge merge,
                term_test survives) {
  const auto merge_number = [&](std::int64_t offset, const term *a, const term *b) {
    return a == b ? a : merge({which, offset}, a, b);
  };
  contents result{.zero = one.zero && other.zero,
                  .stray = join(one.stray, surviving(other.stray, survives)),
                  .extent = merge_number(extent_offset, one.extent, other.extent)};
  for (const contents *side : {&one, &other}) {
    for (const auto &[offset, each] : side->cells) {
      const value a = counterpart(one, offset, each, terms), b = counterpart(other, offset, each, terms);
      const auto next = result.cells.lower_bound(offset);
      if (next != result.cells.end() && next->first == offset && next->second.size == each.size &&
          next->second.held.address.has_value() == each.held.address.has_value())
        continue;
      const byte_range range{offset, offset + each.size};
      const bool clashes = (next != result.cells.end() && overlaps(*next, range)) ||
                           (next != result.cells.begin() && overlaps(*std::prev(next), range));
      const value both = each.held.address ? value{.address = join(*a.address, surviving(*b.address, survives))}
                                           : value{clashes ? nullptr : merge_number(offset, a.number, b.number)};
      if (!clashes && (both.address || both.number != nullptr)) {
        result.cells[offset] = {each.size, both};
        continue;
      }
      result.zero = false;
      if (both.address)
        result.stray = join(result.stray, *both.address);
    }
  }
  return result;
}

const term *conjunction(llvm::ArrayRef<const term *> conditions, term_pool &terms) {
  const term *all = terms.truth(true);
  for (const term *each : conditions)
    all = terms.apply(op::bit_and, all, each);
  return all;
}

} // namespace

void contents::erase(byte_range range, bool overwritten) {
  auto each = cells.lower_bound(range.begin);
  if (each != cells.begin() && overlaps(*std::prev(each), range))
    --each;
  while (each != cells.end() && each->first < range.end) {
    const bool gone = overwritten && range.contains({each->first, each->first + each->second.size});
    if (!gone && each->second.held.address)
      stray = join(stray, *each->second.held.address);
    zero &= gone;
    each = cells.erase(each);
  }
}

pointer contents::pointers_in(byte_range range) const {
  const auto exact = cells.find(range.begin);
  if (exact != cells.end() && exact->second.size == range.end - range.begin && exact->second.held.address)
    return *exact->second.held.address;
  pointer all = stray;
  for (const auto &each : cells)
    if (each.second.held.address && overlaps(each, range))
      all = join(all, *each.second.held.address);
  return all;
}

const contents *state::find(instance which) const {
  const auto found = memory.find(which);
  return found == memory.end() ? nullptr : found->second.get();
}

contents &state::edit(instance which) {
  std::shared_ptr<contents> &kept = memory[which];
  if (kept == nullptr)
    kept = std::make_shared<contents>(contents{.stray = {.maybe_null = true, .unknown = true}});
  else if (kept.use_count() > 1)
    kept = std::make_shared<contents>(*kept);
  return *kept;
}

void state::retire(const object &base) {
  const contents *latest = find({&base});
  if (latest == nullptr)
    return;
  contents all{.stray = latest->pointers_in({})};
  if (const contents *earlier = find({&base, true}))
    all.stray = join(all.stray, earlier->stray);
  memory[{&base, true}] = std::make_shared<contents>(all);
  memory.erase({&base});

  const auto is_latest = [&](const target &each) { return each.base == &base && !each.earlier; };
  const auto age = [&](pointer &address) {
    pointer aged{.maybe_null = address.maybe_null, .may_fail = address.may_fail, .unknown = address.unknown};
    for (target each : address.targets) {
      each.earlier |= each.base == &base;
      aged = join(aged, {{each}});
    }
    address = aged;
  };
  for (const auto &[which, bytes] : memory) {
    if (llvm::none_of(bytes->pointers_in({}).targets, is_latest) && llvm::none_of(bytes->stray.targets, is_latest))
      continue;
    contents &edited = edit(which);
    age(edited.stray);
    for (auto &[offset, each] : edited.cells)
      if (each.held.address)
        age(*each.held.address);
  }
}

pointer join(pointer one, const pointer &other) {
  one.maybe_null |= other.maybe_null;
  one.may_fail |= other.may_fail;
  one.unknown |= other.unknown;
  for (const target &added : other.targets) {
    auto *same =
        llvm::find_if(one.targets, [&](const target &each) { return instance_of(each) == instance_of(added); });
    if (same == one.targets.end()) {
      one.targets.push_back(added);
      continue;
    }
    same->window = {std::min(same->window.begin, added.window.begin), std::max(same->window.end, added.window.end)};
    if (same->offset != added.offset)
      same->offset = nullptr;
  }
  return one;
}

pointer anywhere_in(pointer address) {
  for (target &each : address.targets)
    each.offset = nullptr;
  return address;
}

void merge_memory(state &into, const state &other, term_pool &terms, number_merge merge, term_test survives) {
  for (const auto &[which, theirs] : other.memory) {
    std::shared_ptr<contents> &ours = into.memory[which];
    if (ours == nullptr) {
      const contents kept = surviving(*theirs, survives);
      ours = kept.cells == theirs->cells && kept.extent == theirs->extent && kept.stray == theirs->stray
                 ? theirs
                 : std::make_shared<contents>(kept);
    } else if (ours != theirs) {
      if (contents both = merged(which, *ours, *theirs, terms, merge, survives); both != *ours)
        ours = std::make_shared<contents>(std::move(both));
    }
  }
}

state join(state one, const state &other, term_pool &terms) {
  if (!one.live || !other.live)
    return one.live ? one : other;
  const auto shared = static_cast<std::size_t>(llvm::mismatch(one.path, other.path).first - one.path.begin());
  const term *first = conjunction(llvm::ArrayRef(one.path).drop_front(shared), terms);
  const term *second = conjunction(llvm::ArrayRef(other.path).drop_front(shared), terms);
  merge_memory(
      one, other, terms,
      [&](slot, const term *a, const term *b) { return a && b ? terms.select(first, a, b) : nullptr; },
      [](const term *) { return true; });
  one.path.resize(shared);
  if (const term *either = terms.apply(op::bit_or, first, second); !constant_of(either))
    one.path.push_back(either);
  return one;
}

} // namespace sheath::host

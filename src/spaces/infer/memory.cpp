#include "spaces/infer/memory.hpp"

namespace sheath::spaces {
namespace {

using enum object::kind;

// Past these limits, places are merged. That keeps a function's type small however many paths of calls lead into it.
constexpr std::size_t most_fields = 600;
constexpr std::size_t most_objects = 2000;
constexpr unsigned deepest_path = 6;

/// A longer copy is treated as that of an array of words.
constexpr std::int64_t longest_exact_copy = 4096;

bool is_address(const target &each) { return each.object >= object_id::buffer; }

/// One of a few extents that between them cover any other.
extent anywhere_like(const extent &place) {
  if (place.bytes == word && place.at.stride % word == 0)
    return {offsets{place.at.phase} + offsets{.stride = word}};
  return {offsets::any(), 1};
}

} // namespace

object_id memory::loaded_from(const source &wanted, const llvm::Value &reader) {
  std::map<offsets, object_id> &known = at(wanted.parent).loaded;
  const bool is_crowded = known.size() >= most_fields || objects_.size() >= most_objects;
  const source place{wanted.parent,
                     is_crowded && !known.contains(wanted.at) ? anywhere_like({wanted.at}).at : wanted.at};
  if (const auto found = known.find(place.at); found != known.end())
    return found->second;

  // A walk along a list or a tree has one row variable for all its nodes.
  unsigned depth = 0;
  for (object_id step = place.parent; at(step).what == loaded; step = at(step).sources.front().parent)
    if ((at(step).origin == &reader && llvm::isa<llvm::LoadInst>(reader)) || ++depth == deepest_path || is_crowded) {
      at(step).sources.push_back(place);
      has_changed_ = true;
      return known[place.at] = step;
    }
  return known[place.at] = add({.what = loaded, .origin = &reader, .sources = {place}});
}

type memory::load(const type &address, const llvm::Value &reader) {
  type found;
  for (const target &each : address) {
    const object &from = at(each.object);
    if (each.part == role::addend) {
      found.add(each);
    } else if (from.what == table) {
      found.add(load_from_table(from, each.at));
    } else if (from.is_callers()) {
      found.add(target{loaded_from({each.object, each.at}, reader)});
    } else if (each.object != object_id::null && (from.what == shared || from.has_escaped)) {
      found.add(target{object_id::foreign});
    }
    for (const field &held : from.fields) {
      if (!may_overlap(held.place, {each.at}))
        continue;
      found.add(held.content);
      if (!are_aligned_words(held.place, {each.at}) && llvm::any_of(held.content, is_address)) {
        let_escape(held.content);
        found.add(target{object_id::foreign});
      }
    }
  }
  return found;
}

void memory::write(object &to, extent place, const type &content) {
  const auto is_there = [&](const field &each) { return each.place == place; };
  auto held = llvm::find_if(to.fields, is_there);
  if (held == to.fields.end() && to.fields.size() >= most_fields) {
    place = anywhere_like(place);
    held = llvm::find_if(to.fields, is_there);
  }
  if (held == to.fields.end())
    held = to.fields.insert(held, {place, {}});
  has_changed_ |= held->content.add(content);
  to.holds_addresses |= llvm::any_of(content, is_address);
}

void memory::store(const type &address, std::int64_t bytes, const type &content) {
  for (const target &each : address) {
    object &to = at(each.object);
    if (each.object == object_id::null || to.what == table || content.empty())
      continue;
    const bool is_followed = to.what != shared && each.part != role::addend;
    if (is_followed)
      write(to, {each.at, bytes}, content);
    if (!is_followed || (to.has_escaped && !to.is_callers()))
      let_escape(content);
    else if (to.is_callers())
      show_to_caller(content);
  }
}

void memory::read_as_data(const type &address, std::int64_t bytes) {
  for (const target &each : address) {
    object &from = at(each.object);
    if (from.what == table)
      let_escape(addresses_in(from));
    if (from.is_callers() && each.part != role::addend) {
      const extent place{each.at, bytes};
      const extent noted = from.read_as_data.size() < most_fields ? place : extent{offsets::any(), 1};
      if (!llvm::is_contained(from.read_as_data, place) && !llvm::is_contained(from.read_as_data, noted))
        from.read_as_data.push_back(noted);
    }
    if (from.holds_addresses)
      for (const field &held : from.fields)
        if (may_overlap(held.place, {each.at, bytes}))
          let_escape(held.content);
  }
}

bool memory::may_hold_addresses(const target &place) {
  const object &from = at(place.object);
  return from.holds_addresses || from.is_callers() || (from.what == table && !addresses_in(from).empty());
}

void memory::copy(const type &to, const type &from, std::int64_t bytes, const llvm::Value &reader) {
  // A variable that turns out to hold addresses must not have passed for plain data in an earlier round.
  const auto is_plain = [&](const target &each) {
    const object &held = at(each.object);
    return !may_hold_addresses(each) && (held.what != variable || held.spaces.may_be_argument);
  };
  if (from.empty())
    return;
  if (llvm::all_of(from, is_plain))
    return store(to, bytes, load(from.moved(offsets::any()), reader));
  if (bytes > longest_exact_copy) {
    const offsets words = bytes < offsets::far ? offsets{0, word, 0, bytes} : offsets{.stride = word};
    return store(to.moved(words), word, load(from.moved(words), reader));
  }
  std::int64_t done = 0;
  for (; done + word <= bytes; done += word)
    store(to.moved({done}), word, load(from.moved({done}), reader));
  if (done < bytes) {
    read_as_data(from.moved({done}), bytes - done);
    store(to.moved({done}), bytes - done, type(object_id::foreign));
  }
}

void memory::let_escape(const type &addresses) {
  for (const target &each : addresses) {
    object &gone = at(each.object);
    if (!is_address(each) || std::exchange(gone.has_escaped, true))
      continue;
    has_changed_ = true;
    escaped_ |= gone.spaces;
    if (gone.what == table)
      let_escape(addresses_in(gone));
    if (!gone.is_callers())
      for (const field &held : gone.fields)
        let_escape(held.content);
  }
}

void memory::show_to_caller(const type &addresses) {
  for (const target &each : addresses)
    if (at(each.object).what == variable)
      let_escape(type(each.object));
}

void memory::note_escape(const row &spaces) { escaped_ |= spaces; }

type memory::in_role(const type &operand, role part) {
  if (part == role::unchanged)
    return operand;
  type result;
  for (target each : operand.moved(offsets::any())) {
    if (at(each.object).is_row_variable()) {
      each.part = std::max(each.part, part);
      each.at = each.part == role::addend ? offsets{} : each.at;
    } else if (part == role::base) {
      each.object = each.object == object_id::null ? object_id::number : each.object;
      each.within = each.object == object_id::foreign ? all_spaces : each.within; // it may have been the offset
    } else if (is_address(each) || each.object == object_id::unknown) {
      let_escape(type(each.object));
      each = {.object = object_id::unknown, .site = each.site};
    } else {
      continue;
    }
    result.add(each);
  }
  return result;
}

} // namespace sheath::spaces

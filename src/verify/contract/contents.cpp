// What a load gives: the value of the last store before it that hits its address, by whichever work-item.
#include "verify/contract/simplifier.hpp"

#include "verify/trace/explorer.hpp"
#include "verify/trace/layout.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {
namespace {

constexpr wide most_enumerated_items = 1024;

llvm::ArrayRef<cell> cells_in(const scope &loop, llvm::ArrayRef<cell> all) {
  return all.drop_while([&](const cell &each) { return each.source->position < loop.start.position; })
      .take_while([&](const cell &each) { return each.source->position < loop.end; });
}

} // namespace

/// A work-item in an iteration of each loop around a store.
struct simplifier::writer {
  item ids;
  term_list counters;
};

term simplifier::rewrite_load(term load, unsigned bits) {
  const meaning &read = with_.meaning_of(load);
  const term state = rewrite(load->operands[0], 0);
  const std::function<term(term)> word_at = [&](term address) {
    if (const region *target = with_.launch.region_in(address)) {
      const term offset = address - target->base;
      return word_in(state, *target, read.is_settled ? offset : rewrite(wrapped(offset, word_range(64)), 0), read.bits);
    }
    for (const auto &[part, coefficient] : polynomial(address).parts)
      if (part->kind == op::choice && coefficient == 1 && part->range.high >= power_of_two(55))
        return choice(part->operands[0], word_at(address - part + part->operands[1]),
                      word_at(address - part + part->operands[2]));
    return with_.load(state, address, read.bits);
  };
  // A region's address stays a symbol, even in a counterexample.
  const region *target = with_.launch.region_in(load->operands[1]);
  const term word = word_at(target != nullptr ? target->base + rewrite(load->operands[1] - target->base, 0)
                                              : rewrite(load->operands[1], 0));
  if (bits != 0 && bits <= read.bits)
    return word;
  const term number = wrapped(word, with_.terms.declaration_of(load).range);
  return number == word || with_.is_data(word) ? number : rewrite(number, 0);
}

term simplifier::word_in(term state, const region &target, term offset, unsigned bits) {
  const meaning &when = with_.meaning_of(state);
  const bool is_written = past_.written.contains(&target);
  if (is_written && when.is == sense::updated && when.bits == bits) {
    const region *changed = with_.launch.region_in(state->operands[1]);
    if (changed != nullptr) {
      const term before = word_in(state->operands[0], target, offset, bits);
      return changed != &target
                 ? before
                 : choice(decided(equal(state->operands[1] - target.base, offset)), state->operands[2], before);
    }
  }
  if (is_written && (when.is != sense::state || !when.position)) {
    const term any = with_.load(state, target.base + offset, bits);
    return fixed_.contents && when.is == sense::state ? fixed_.contents(any) : any;
  }
  if (const unsigned narrow = memory_.common_width(target, bits); narrow < bits) {
    term whole = with_.terms.constant(0);
    for (unsigned first = 0; first < bits; first += narrow)
      whole = whole +
              modulo(word_in(state, target, offset + first / 8, narrow), power_of_two(narrow)) * power_of_two(first);
    return whole;
  }
  while (with_.meaning_of(state).is == sense::updated)
    state = state->operands[0];
  const bool has_reader = with_.meaning_of(state).is == sense::state;
  const std::size_t position = is_written ? *when.position : 0;
  return word_before(position,
                     {&target, bits, has_reader ? item_of(state->operands) : with_.own(),
                      has_reader ? term_list(llvm::drop_begin(state->operands, 6)) : term_list(), position, offset});
}

term simplifier::initial_word(const viewpoint &from) {
  const region &target = *from.target;
  world &launch = with_.launch;
  const unsigned bytes = from.bits / 8;
  if (const llvm::Constant *table = fixed_contents(target.origin);
      table != nullptr && from.offset->is_constant() && from.offset->value >= 0)
    if (const std::optional<std::uint64_t> bits = read_constant(*table, from.offset->value, bytes, launch.layout))
      return with_.terms.constant(*bits);
  if (target.holds_argument && from.offset->is_constant())
    if (const member known = launch.members.lookup({&target, static_cast<std::uint64_t>(from.offset->value)});
        known.bytes == bytes)
      return rewrite(known.value, 0);
  const unsigned scale = modulo(from.offset, bytes)->range == interval{0, 0} ? bytes : 1;
  const bool is_unsigned = launch.reads_unsigned.try_emplace({&target, from.bits}, false).first->second;
  term_list arguments{quotient(from.offset, scale)};
  if (target.space == memory::local || (target.space == memory::own && !target.holds_argument))
    llvm::append_range(arguments, llvm::ArrayRef(from.reader).take_front(target.space == memory::local ? 3 : 6));
  const unsigned function = launch.function_named(contents_of(target, from.bits, scale, is_unsigned), target.base->id);
  launch.contents[function] = {&target, bytes, scale};
  return rewrite(with_.terms.apply(function, arguments), 0);
}

term simplifier::word_before(std::size_t position, const viewpoint &outer) {
  const llvm::ArrayRef<cell> all = memory_.cells_of(*outer.target, outer.bits);
  const llvm::ArrayRef<std::size_t> open = past_.loops_at(position);
  viewpoint from = outer;
  from.counters.truncate(std::min(from.counters.size(), open.size()));
  llvm::ArrayRef<cell> earlier = all.take_while([&](const cell &each) { return each.source->position < position; });
  const auto misses = [&](const cell &each) {
    return intersection(each.offset->range, from.offset->range).is_empty() && each.source->loops.empty();
  };
  while (!earlier.empty() && misses(earlier.back()))
    earlier = earlier.drop_back();

  std::vector<std::uintptr_t> key{from.target->base->id, from.bits, from.offset->id, position};
  key.push_back(llvm::count_if(all, [&](const cell &each) { return each.source->hidden_from <= from.origin; }));
  const bool needs_reader = from.target->space == memory::own || !past_.is_exact || !from.offset->is_constant();
  for (const term each : llvm::concat<const term>(llvm::ArrayRef(from.reader).take_front(needs_reader ? 6 : 3),
                                                  llvm::ArrayRef(from.counters)))
    key.push_back(each->id);
  if (const auto known = words_.find(key); known != words_.end())
    return known->second;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 2);
  const auto resolve = [&] {
    for (const std::size_t index : llvm::reverse(open)) {
      const scope &loop = past_.scopes[index];
      if (!earlier.empty() && earlier.back().source->position > loop.start.position)
        break;
      if (const llvm::ArrayRef<cell> inside = cells_in(loop, all); !inside.empty())
        return left_by_loop(index, inside, from, false);
    }
    if (earlier.empty())
      return initial_word(from);
    const store &last = *earlier.back().source;
    const std::size_t depth = std::ranges::mismatch(last.loops, open).in1 - last.loops.begin();
    if (depth < last.loops.size())
      return left_by_loop(last.loops[depth], cells_in(past_.scopes[last.loops[depth]], all), from, true);
    const llvm::ArrayRef<cell> own = earlier.drop_while([&](const cell &each) { return each.source != &last; });
    return after_store(own, from);
  };
  return words_[key] = is_exhausted() ? with_.load(with_.state_at(position, from.reader, from.counters),
                                                   from.target->base + from.offset, from.bits)
                                      : resolve();
}

/// What nothing but hypotheses describe.
term simplifier::unknown_word(llvm::StringRef when, std::size_t position, std::size_t depth, const viewpoint &from) {
  term_list arguments{from.offset};
  for (unsigned id = 0; id < from.reader.size(); ++id)
    if (!memory_.may_differ(*from.target, id))
      arguments.push_back(from.reader[id]);
  llvm::append_range(arguments, llvm::ArrayRef(from.counters).take_front(depth));
  const bool is_unsigned = with_.launch.reads_unsigned.lookup({from.target, from.bits});
  return rewrite(
      with_.terms.apply(with_.function({.name = ("an element of " + from.target->name + when).str(),
                                        .range = word_range(from.bits, is_unsigned)},
                                       {from.target->base->id, from.bits, position, arguments.size(), is_unsigned}),
                        arguments),
      from.bits);
}

simplifier::writer simplifier::guessed_writer(const cell &written, std::size_t fixed, const viewpoint &from) {
  const store &source = *written.source;
  const inverse &back = memory_.writer_of(written, fixed);
  // What is not solved for is the reader's.
  substitution known = past_.instance(with_, source, from.reader, llvm::ArrayRef(from.counters).take_front(fixed));
  known.set(back.offset, from.offset);
  const auto solved = [&](term unknown, term otherwise) {
    return back.values.contains(unknown) ? rewrite(known(back.values.lookup(unknown)), 0) : otherwise;
  };
  writer result{from.reader, term_list(llvm::ArrayRef(from.counters).take_front(fixed))};
  const item own = with_.own();
  for (const auto [id, unknown] : llvm::zip(result.ids, own))
    id = solved(unknown, id);
  for (const term counter : llvm::drop_begin(source.counters, fixed))
    result.counters.push_back(solved(counter, counter));
  return result;
}

/// Uninterpreted functions that name a writer of the element if there is one. A `distinction` makes them others.
simplifier::writer simplifier::any_writer(const cell &written, std::size_t fixed, const viewpoint &from,
                                          term distinction) {
  writer result{from.reader, term_list(llvm::ArrayRef(from.counters).take_front(fixed))};
  term_list arguments = result.counters;
  arguments.push_back(from.offset);
  for (unsigned id = 0; id < result.ids.size(); ++id)
    if (!memory_.may_differ(*from.target, id))
      arguments.push_back(from.reader[id]);
  if (distinction.exists())
    arguments.push_back(distinction);
  const auto unknown = [&](term like) {
    return with_.terms.apply(
        with_.function({.name = "a writer's " + to_string(like), .range = like->range},
                       {written.source->position, written.offset->id, from.bits, like->id, fixed, arguments.size()}),
        arguments);
  };
  const item own = with_.own();
  for (unsigned id = 0; id < own.size(); ++id)
    if (memory_.may_differ(*from.target, id))
      result.ids[id] = unknown(own[id]);
  for (const term counter : llvm::drop_begin(written.source->counters, fixed))
    result.counters.push_back(unknown(counter));
  return result;
}

/// Not simplified.
term simplifier::hits(const cell &written, const writer &by, const viewpoint &from) {
  return equal(past_.instance(with_, *written.source, by.ids, by.counters)(written.offset), from.offset) &&
         past_.reaches(with_, *written.source, by.ids, by.counters);
}

term simplifier::stored_by(const cell &written, const writer &by, const viewpoint &from) {
  if (!written.value.exists() || written.source->hidden_from <= from.origin)
    return unknown_word(" after a store", written.source->position, by.counters.size(),
                        {from.target, from.bits, from.reader, by.counters, from.origin, from.offset});
  return rewrite(past_.instance(with_, *written.source, by.ids, by.counters)(written.value), from.bits);
}

/// Without a race, any work-item that hits the element is the only one. So each candidate is a sound first case.
term simplifier::after_store(llvm::ArrayRef<cell> parts, const viewpoint &from) {
  const cell &written = parts.back();
  const store &source = *written.source;
  const std::size_t depth = source.counters.size();
  const auto before = [&] {
    return parts.size() > 1 ? after_store(parts.drop_back(), from) : word_before(source.position, from);
  };
  if (source.is_atomic && !is_uncontended(written, from))
    return after_atomics(written, from, before());
  std::vector<writer> candidates{{from.reader, term_list(llvm::ArrayRef(from.counters).take_front(depth))}};
  const bool is_shared = llvm::any_of(llvm::seq(6U), [&](unsigned id) { return memory_.may_differ(*from.target, id); });
  const bool is_own = past_.instance(with_, source, from.reader, candidates[0].counters)(written.offset) == from.offset;
  if (is_shared && !(is_own && rewrite(hits(written, candidates[0], from), 0)->is_true())) {
    const bool is_exact = memory_.writer_of(written, depth).is_exact;
    if (is_exact)
      candidates.clear();
    candidates.push_back(guessed_writer(written, depth, from));
    if (!is_exact)
      llvm::append_range(candidates, possible_writers(written, from));
  }
  const std::function<term(std::size_t)> from_candidate = [&](std::size_t index) {
    for (; index < candidates.size(); ++index)
      if (const term hit = rewrite(hits(written, candidates[index], from), 0); !hit->is_false())
        return chosen(
            hit, [&] { return stored_by(written, candidates[index], from); }, [&] { return from_candidate(index + 1); },
            from.bits);
    return before();
  };
  return from_candidate(0);
}

/// Some work-items among which is a writer of the element, if it has one: in a counterexample, all.
std::vector<simplifier::writer> simplifier::possible_writers(const cell &written, const viewpoint &from) {
  std::vector<writer> all{
      {from.reader, term_list(llvm::ArrayRef(from.counters).take_front(written.source->counters.size()))}};
  const auto extents = llvm::to_vector(llvm::concat<term>(with_.launch.groups, with_.launch.items));
  for (unsigned id = 0; id < extents.size(); ++id) {
    const term extent = rewrite(extents[id], 0);
    if (!memory_.may_differ(*from.target, id))
      continue;
    if (!fixed_.contents || !extent->is_constant() || extent->value * all.size() > most_enumerated_items)
      return {any_writer(written, written.source->counters.size(), from)};
    for (const writer &each : std::exchange(all, {}))
      for (wide value = 0; value < extent->value; ++value)
        all.emplace_back(each).ids[id] = with_.terms.constant(value);
  }
  return all;
}

/// Whether an atomic is the only store to its region, and no two work-items make it at one address.
bool simplifier::is_uncontended(const cell &written, const viewpoint &from) {
  const store &source = *written.source;
  return past_.is_alone ||
         (source.loops.empty() && 8 * source.bytes == from.bits && memory_.writer_of(written, 0).is_exact &&
          llvm::none_of(past_.stores, [&](const store &other) {
            return other.target == source.target && other.is_atomic && &other != &source;
          }));
}

/// In a counterexample the work-items take their turns in order, which is one of the schedules that may happen.
term simplifier::after_atomics(const cell &written, const viewpoint &from, term before) {
  const store &source = *written.source;
  for (const writer &each : possible_writers(written, from)) {
    const term hit = rewrite(hits(written, each, from), 0);
    if (hit->is_false())
      continue;
    if (!fixed_.contents || !source.change || 8 * source.bytes != from.bits)
      return choice(hit, unknown_word(" after atomics", source.position, source.counters.size(), from), before);
    const term operand = rewrite(past_.instance(with_, source, each.ids, each.counters)(source.operand), 0);
    before = choice(hit, changed(with_, *source.change, before, operand, from.bits), before);
  }
  return before;
}

term simplifier::left_by_loop(std::size_t index, llvm::ArrayRef<cell> inside, const viewpoint &from, bool has_ended) {
  const scope &loop = past_.scopes[index];
  const std::size_t depth = loop.start.loops.size();
  if (tables_in_use_[index] < 2 && memory_.is_written_once(index, inside)) {
    ++tables_in_use_[index];
    const llvm::scope_exit done([&] { --tables_in_use_[index]; });
    return from_table(index, inside, from, has_ended ? term() : from.counters[depth]);
  }
  const term unknown =
      unknown_word(has_ended ? " after a loop" : " in a loop", loop.start.position, depth + (has_ended ? 0 : 1), from);
  if (unknown->kind == op::apply && !memory_.lemmas.contains(unknown)) {
    term_list ways;
    for (const cell &each : inside)
      ways.push_back(hits(each, any_writer(each, depth, from), from));
    const term before =
        with_.load(with_.state_at(loop.start.position, from.reader, llvm::ArrayRef(from.counters).take_front(depth)),
                   from.target->base + from.offset, from.bits, unknown->range.low == 0);
    if (llvm::none_of(past_.stores, [&](const store &each) {
          return each.target == from.target && each.hidden_from <= from.origin &&
                 each.hidden_from > loop.start.position;
        }))
      memory_.lemmas[unknown] = disjoin(with_.terms, ways) || equal(unknown, before);
  }
  const auto is_opaque = [&](const cell &each) {
    return each.source->is_atomic || each.source->hidden_from <= from.origin;
  };
  return !has_ended || llvm::any_of(inside, is_opaque) ? unknown : after_loop(index, inside, from, unknown);
}

/// The last of the stores that hit the element in iterations before `limit`, or without one, in any.
term simplifier::from_table(std::size_t index, llvm::ArrayRef<cell> inside, const viewpoint &from, term limit) {
  const scope &loop = past_.scopes[index];
  const std::size_t depth = loop.start.loops.size();
  std::vector<writer> by;
  term_list hit;
  for (const cell &each : inside) {
    by.push_back(guessed_writer(each, depth, from));
    const term is_in_time = limit.exists() ? by.back().counters[depth] < limit : with_.terms.truth(true);
    hit.push_back(rewrite(is_in_time && hits(each, by.back(), from), 0));
  }
  const std::function<term(std::size_t)> among_first = [&](std::size_t count) {
    if (count == 0)
      return word_before(loop.start.position, from);
    const std::size_t own = count - 1;
    term is_last = hit[own];
    for (std::size_t other = 0; other < own; ++other) {
      const std::size_t shared = shared_depth(*inside[own].source, *inside[other].source);
      is_last = is_last && implies(hit[other], precedes(llvm::ArrayRef(by[other].counters).take_front(shared),
                                                        by[own].counters, with_.terms.truth(true)));
    }
    return chosen(
        decided(is_last), [&] { return stored_by(inside[own], by[own], from); }, [&] { return among_first(own); },
        from.bits);
  };
  return among_first(inside.size());
}

/// The element is as one work-item left it, unless a work-item that runs more or fewer iterations writes it.
term simplifier::after_loop(std::size_t index, llvm::ArrayRef<cell> inside, const viewpoint &from, term unknown) {
  const scope &loop = past_.scopes[index];
  const std::size_t depth = loop.start.loops.size();
  const llvm::ArrayRef<term> outer = llvm::ArrayRef(from.counters).take_front(depth);
  viewpoint last = from;
  const cell &first = inside.front();
  const bool stays_put = llvm::none_of(llvm::drop_begin(first.source->counters, depth),
                                       [&](term each) { return mentions(first.offset, each); });
  if (stays_put && memory_.writer_of(first, first.source->counters.size()).is_exact) {
    last.counters = term_list(outer);
    last.counters.resize(first.source->counters.size(), with_.terms.constant(0));
    last.reader = guessed_writer(first, last.counters.size(), last).ids;
  }
  const auto count_of = [&](const item &ids) { return past_.instance(with_, loop.start, ids, outer)(loop.count); };
  const term count = rewrite(count_of(last.reader), 0);
  term is_own = past_.reaches(with_, loop.start, last.reader, outer);
  for (const cell &each : inside)
    if (const writer other = any_writer(each, depth, from, count); count_of(other.ids) != count_of(last.reader))
      is_own = is_own && implies(hits(each, other, from), equal(count_of(other.ids), count));
  last.counters = term_list(outer);
  last.counters.push_back(count);
  const bool ends_at_head =
      llvm::all_of(inside, [&](const cell &each) { return (loop.leaves && each.source->guard)->is_false(); });
  return chosen(
      rewrite(is_own, 0), [&] { return word_before(ends_at_head ? loop.start.position + 1 : loop.end, last); },
      [&] { return unknown; }, from.bits);
}

/// The earliest state in which all that a pure function can read is the same.
term simplifier::canonical_state(term state, const definition &callee, llvm::ArrayRef<term> arguments) {
  llvm::SmallVector<const region *> read(callee.variables.begin(), callee.variables.end());
  for (const auto [formal, value] : llvm::zip(callee.source->function->args(), arguments))
    if (formal.getType()->isPointerTy())
      read.push_back(with_.launch.region_in(value));
  if (llvm::is_contained(read, nullptr))
    return state;
  const auto is_in = [&](memory space) {
    return llvm::any_of(read, [&](const region *each) { return each->space == space; });
  };
  const bool is_written = llvm::any_of(read, [&](const region *each) { return past_.written.contains(each); });
  const meaning &when = with_.meaning_of(state);
  if ((when.is != sense::state || !when.position) && (is_written || is_in(memory::local) || is_in(memory::own)))
    return state;
  std::size_t position = is_written ? *when.position : 0;
  const auto changes = [&](const step &each) {
    const auto is_read = [&](const store &made) { return llvm::is_contained(read, made.target); };
    if (each.is == step::kind::store)
      return is_read(past_.stores[each.index]);
    const bool is_edge = each.is == step::kind::close ||
                         (each.is == step::kind::open && past_.scopes[each.index].is == scope::kind::loop);
    return is_edge && past_.scopes[each.index].is != scope::kind::iteration &&
           llvm::any_of(past_.stores, [&](const store &made) {
             return is_read(made) && past_.scopes[each.index].contains(made.position);
           });
  };
  while (position > 0 && !changes(past_.steps[position - 1])) {
    const step &passed = past_.steps[position - 1];
    position = passed.is == step::kind::close && past_.scopes[passed.index].is == scope::kind::loop
                   ? past_.scopes[passed.index].start.position
                   : position - 1;
  }
  item reader;
  for (unsigned id = 0; id < reader.size(); ++id)
    reader[id] = is_in(memory::own) || (id < 3 && (is_in(memory::local) || position > 0)) ? state->operands[id]
                                                                                          : with_.terms.constant(0);
  return with_.state_at(position, reader,
                        position == 0 ? llvm::ArrayRef<term>()
                                      : llvm::ArrayRef(state->operands).slice(6, past_.loops_at(position).size()));
}

} // namespace sheath::verify::contract

// Follows which bytes of each allocation have been written, and finds the reads of others.
#include "rules/model/analyses.hpp"
#include "verify/host_claims.hpp"

namespace sheath::rules {
namespace {

using host::byte_range;
using verify::byte_ranges;

/// That need more than constants.
constexpr unsigned most_questions = 60;

bool is_tracked(const host::target &place) { return place.base->kind == host::storage::allocation; }

bool includes(const byte_ranges &ranges, byte_range bytes) {
  return bytes.begin >= bytes.end || llvm::any_of(ranges, [&](byte_range each) { return each.contains(bytes); });
}

struct contents {
  byte_ranges written{}, maybe_written{};

  bool operator==(const contents &) const = default;

  void join(const contents &other) {
    byte_ranges common;
    for (const byte_range one : written)
      for (const byte_range each : other.written)
        verify::add_range(common, {std::max(one.begin, each.begin), std::min(one.end, each.end)});
    written = std::move(common);
    for (const byte_range each : other.maybe_written)
      verify::add_range(maybe_written, each);
  }
};

/// By object, and whether the instance is an earlier one. There is nothing for what is not yet allocated.
struct memory {
  std::map<std::pair<unsigned, bool>, contents> objects{};

  bool join(const memory &other) {
    const auto before = objects;
    for (const auto &[key, theirs] : other.objects)
      objects.try_emplace(key, theirs).first->second.join(theirs);
    return objects != before;
  }
};

/// What a step does with the contents of one object.
struct use {
  host::target place{};
  bool is_only_target = true;
  std::vector<verify::outside_read> reads{};
  contents writes{};
};

/// A kernel that is told the round of a loop may write a buffer in the first, and read it only in the later ones.
bool may_skip_first_read(const step &at, const use &reader) {
  bool knows_round = false;
  if (at.kind == action::launch)
    for (const host::argument &each : at.launch->arguments)
      host::for_each_symbol(each.number, [&](const host::term &symbol) { knows_round |= symbol.loop != 0; });
  return knows_round && !reader.writes.maybe_written.empty();
}

class contents_follower {
public:
  explicit contents_follower(const subject &program)
      : program_(program), uses_(program.steps.size()), faults_(program) {
    for (const examined_kernel &each : program.kernels)
      for (const auto &[launch, index] : each.conduct_of)
        add_launch(*launch, *each.kernel, each.conducts[index]);
    for (const step *each : program.steps) {
      if (each->kind == action::launch && program.permissions.kernel_of(*each) == nullptr) // a blind spot
        for (const host::argument &passed : each->launch->arguments)
          add_region(*each, {passed.address}, true);
      if (each->kind == action::copy || (each->kind == action::read && !was_just_written(*each)))
        add_region(*each, each->from, false);
      if (each->kind == action::copy || each->kind == action::fill || each->kind == action::write)
        add_region(*each, each->to, true);
      if (each->kind == action::write && each->to.start.only() != nullptr && is_tracked(*each->to.start.only()))
        add_sweep(*each);
    }
  }

  void run(findings &out) {
    faults_.follow([&](llvm::ArrayRef<host::flag> flags) {
      host::run_flow(program_.model, flags, memory{}, [&](const step &at, memory &now) { pass(at, now); }, true);
    });
    faults_.for_each([&](const step &at, unsigned topic, bool is_certain) {
      const use &reader = uses_[at.index][topic];
      const bool is_sure = is_certain && program_.model.has_main;
      const report::location &inside = first_faults_.at({at.index, topic});
      const std::string name = quoted_name(reader.place);
      report::finding &made =
          out.add(is_sure, at.kind == action::launch && inside.line != 0 ? inside : program_.place_of(at),
                  is_sure ? "this reads a part of " + name + " that nothing has written"
                          : "cannot tell whether all that this reads of " + name + " has been written; fill it first");
      if (made.where != program_.place_of(at))
        made.related.push_back({program_.place_of(at), "in this launch"});
    });
  }

private:
  /// The end of an object is `unbounded`, whatever its size.
  static byte_range within(const host::target &place, byte_range bytes) {
    const bool reaches_end = bytes.end >= host::constant_of(place.extent).value_or(host::unbounded);
    return {std::max<std::int64_t>(bytes.begin, 0), reaches_end ? host::unbounded : bytes.end};
  }

  static bool was_just_written(const step &read) {
    const host::target *place = read.from.start.only();
    if (place == nullptr || place->offset == nullptr || read.parent == nullptr || !is_tracked(*place))
      return false;
    return llvm::any_of(read.parent->body, [&](const step &each) {
      const auto lands_between = [&](const step &other) {
        return other.kind == action::landing && each.index < other.index && other.index < read.index;
      };
      return each.kind == action::write && each.index < read.index && llvm::none_of(read.parent->body, lands_between) &&
             each.to.start == read.from.start && each.to.size == read.from.size && each.to.size != nullptr &&
             (read.parent->otherwise.empty() || read.index < read.parent->otherwise.front().index);
    });
  }

  /// Bounds on the bytes, and whether they are exact.
  std::pair<byte_range, bool> bounds_of(const step &at, const host::target &place, const host::term *size) {
    if (host::constant_of(place.offset) && host::constant_of(size))
      return {within(place, host::bounds_of(place, size)), true};
    if (host::constant_of(place.offset) == 0 && size != nullptr && size == place.extent)
      return {{}, true};
    if (size == nullptr || place.offset == nullptr || ++questions_ > most_questions)
      return {within(place, place.window), false};
    verify::host_claims claims({place.offset, size, place.extent}, program_.ways.to(at).conditions, at);
    if (host::constant_of(place.offset) == 0 &&
        claims.judge(claims[2] <= claims[1], true).is == verify::verdict::proved)
      return {{}, true};
    const auto clamped = [](verify::wide value) {
      return static_cast<std::int64_t>(std::clamp<verify::wide>(value, 0, host::unbounded));
    };
    return {within(place, {clamped(claims.range(claims[0]).low), clamped(claims.range(claims[0] + claims[1]).high)}),
            false};
  }

  void add_region(const step &at, const host::region &bytes, bool is_written) {
    for (const host::target &place : llvm::make_filter_range(bytes.start.targets, is_tracked)) {
      const auto [range, is_exact] = bounds_of(at, place, bytes.size);
      use &made = uses_[at.index].emplace_back(use{place, bytes.start.only() != nullptr});
      const std::int64_t last = std::min(range.end, host::constant_of(place.extent).value_or(range.begin + 1)) - 1;
      if (is_written)
        made.writes = {is_exact ? byte_ranges{range} : byte_ranges{}, {range}};
      else if (bytes.size != nullptr || at.kind == action::copy)
        made.reads = {{range, is_exact ? std::vector{range.begin, last} : std::vector<std::int64_t>()}};
      else // a library is given the pointer, and may read or only write
        made = {place, false, {{range}}};
    }
  }

  /// The landing after a loop, if its one way out leads there and comes before `inner`; otherwise null.
  static const step *end_of(const step &loop, const step &inner) {
    llvm::SmallVector<const step *> exits;
    host::for_each_step(loop.body, [&](const step &each) {
      if (each.kind == action::jump)
        exits.push_back(&each);
      else if (each.kind == action::landing)
        llvm::erase_if(exits, [&](const step *jump) { return jump->label == each.label; });
    });
    const bool is_last = loop.parent == nullptr || (!loop.parent->body.empty() && &loop == &loop.parent->body.back()) ||
                         (!loop.parent->otherwise.empty() && &loop == &loop.parent->otherwise.back());
    const step *end = is_last ? nullptr : &loop + 1;
    return end != nullptr && end->kind == action::landing && exits.size() == 1 && exits.front()->label == end->label &&
                   exits.front()->index < inner.index
               ? end
               : nullptr;
  }

  /// What a loop of the host writes counts where the loop ends.
  void add_sweep(const step &write) {
    for (const step *loop = host::loop_around(write); loop != nullptr; loop = host::loop_around(*loop)) {
      const step *end = end_of(*loop, write);
      if (end == nullptr || ++questions_ > 2 * most_questions)
        return;
      if (const std::optional<byte_range> swept = verify::swept_by(write, *loop, program_.ways)) {
        const byte_range range = within(*write.to.start.only(), *swept);
        uses_[end->index].push_back({.place = *write.to.start.only(), .writes = {{range}, {range}}});
      }
    }
  }

  void add_launch(const step &launch, const ir::kernel &kernel, const verify::conduct &conduct) {
    for (const host::argument &passed : launch.launch->arguments) {
      const std::optional<std::size_t> index = host::parameter_for(kernel, *launch.launch, passed);
      const auto buffer = llvm::find_if(conduct.buffers, [&](const verify::buffer_conduct &each) {
        return each.parameter == index &&
               each.member_offset == passed.offset - kernel.parameters[*index].closure_offset;
      });
      for (const host::target &place : llvm::make_filter_range(passed.address.targets, is_tracked)) {
        use made{place, passed.address.only() != nullptr};
        if (conduct.gap) // which is reported already
          made.writes = {{{}}, {{}}};
        else if (buffer != conduct.buffers.end() && (!buffer->is_relative || host::constant_of(place.offset) == 0))
          made = {place, made.is_only_target, buffer->reads, {buffer->written, buffer->maybe_written}};
        else if (buffer != conduct.buffers.end() || !index)
          made = {
              place, false, std::vector<verify::outside_read>(!index || !buffer->reads.empty() ? 1 : 0), {{}, {{}}}};
        for (verify::outside_read &each : made.reads)
          each.bytes = within(place, each.bytes);
        for (byte_range &each : made.writes.written)
          each = within(place, each);
        uses_[launch.index].push_back(std::move(made));
      }
    }
  }

  void check_reads(const step &at, unsigned topic, contents &held) {
    const use &reader = uses_[at.index][topic];
    for (const verify::outside_read &each : reader.reads) {
      if (includes(held.written, each.bytes))
        continue;
      const auto is_unwritten = [&](std::int64_t byte) { return !includes(held.maybe_written, {byte, byte + 1}); };
      const bool is_sure = reader.is_only_target && ((held.maybe_written.empty() && !may_skip_first_read(at, reader)) ||
                                                     llvm::any_of(each.surely, is_unwritten));
      faults_.note(at, topic, is_sure);
      first_faults_[{at.index, topic}] = each.where;
      if (is_sure)
        break;
    }
  }

  void pass(const step &at, memory &now) {
    if (is_allocation(at)) {
      const unsigned id = at.to.start.targets.front().base->id;
      if (const auto old = now.objects.find({id, false}); old != now.objects.end())
        now.objects.try_emplace({id, true}, old->second).first->second.join(old->second);
      now.objects[{id, false}] = {};
    }
    for (auto &[key, held] : now.objects)
      if ((at.kind == action::unknown || at.to.start.unknown) && program_.model.objects[key.first].exposed)
        held.maybe_written = {{}};
    for (const bool reading : {true, false}) {
      for (const auto [topic, each] : llvm::enumerate(uses_[at.index])) {
        const auto held = now.objects.find({each.place.base->id, each.place.earlier});
        if (held != now.objects.end() && reading)
          check_reads(at, topic, held->second);
        else if (held != now.objects.end())
          add_writes(each, held->second);
      }
    }
  }

  static void add_writes(const use &writer, contents &held) {
    for (const byte_range range : writer.is_only_target ? writer.writes.written : byte_ranges{})
      verify::add_range(held.written, range);
    for (const byte_range range : writer.writes.maybe_written)
      verify::add_range(held.maybe_written, range);
  }

  const subject &program_;
  std::vector<std::vector<use>> uses_; ///< by step
  faults_by_step faults_;
  std::map<std::pair<unsigned, unsigned>, report::location> first_faults_;
  unsigned questions_ = 0;
};

} // namespace

void follow_contents(const subject &program, findings &out) { contents_follower(program).run(out); }

} // namespace sheath::rules

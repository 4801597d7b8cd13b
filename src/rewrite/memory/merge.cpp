// The memory models `zero-copy` and `unified`: each pair becomes one object, and waits take the place of its copies.
#include "rewrite/memory/pairs.hpp"
#include "rewrite/memory/waits.hpp"

namespace sheath::rewrite::memory {
namespace {

using bar = std::pair<const object *, std::string>;

class merger {
public:
  merger(const survey &program, bool unified, pairing pairs)
      : program_(program), unified_(unified), pairs_(std::move(pairs)) {
    for (const pair &each : pairs_.merged) {
      by_device_[&each.device()] = &each;
      plan_.merged[&each.device()] = each.on_host;
      plan_.dropped.insert_range(each.copies);
      plan_.dropped.insert_range(program.touching(each.device(), action::release));
    }
    // Any host object may have moved along with a merged one, and a copy of managed memory need not block.
    for (const object &each : program.model().objects)
      if (unified &&
          llvm::any_of(pairs_.merged, [&](const pair &one) { return may_move_together(each, *one.place().base); }))
        plan_.managed.insert(&each);
  }

  /// A pair that needs an edit which the same text cannot have for its other uses.
  [[nodiscard]] std::optional<bar> find_clash() const {
    for (const pair &each : pairs_.merged) {
      const auto agrees = [&](const host::target &place, bool in_address) {
        const pair *other = by_device_.lookup(place.base);
        return other != nullptr && other->how == each.how && (!in_address || other->address == each.address);
      };
      std::vector<const step *> edited = program_.touching(each.device(), action::release);
      edited.push_back(each.allocation);
      llvm::append_range(edited, each.copies);
      for (const step *own : edited) {
        for (const step *other : program_.site_of(*own)->steps) {
          const bool is_same =
              own->kind == action::copy
                  ? plan_.dropped.contains(other)
                  : !other->to.start.unknown && llvm::all_of(other->to.start.targets, [&](const host::target &place) {
                      return agrees(place, own == each.allocation);
                    });
          if (!is_same)
            return bar{&each.device(), "the code at " + line_of(*own, *each.copies.front()) +
                                           " also serves objects that cannot be merged in the same way"};
        }
      }
    }
    return std::nullopt;
  }

  /// Starts with a wait at every place that may need one, and takes away each that no hazard needs.
  std::optional<bar> place_waits() {
    llvm::SetVector<const site *> places;
    for (const step *each : program_.steps)
      if (const site *at = program_.site_of(*each);
          at != nullptr && uses_shared_memory(program_, plan_, *each) && statement_around(*at, program_.files))
        places.insert(at);
    const auto add_dropped = [&](llvm::function_ref<bool(const step &)> is_next) {
      for (const step *each : program_.steps)
        if (plan_.dropped.contains(each) && is_next(*each))
          places.insert(program_.site_of(*each));
    };
    add_dropped([](const step &each) { return each.kind == action::release || transfer_of(each)->is_upload; });
    add_dropped([](const step &) { return true; });
    for (const site *each : places)
      plan_.waits.insert_range(each->steps);
    if (const auto found = find_hazard(program_, plan_))
      return bar{blamed_for(*found->pending),
                 "no wait can be added after the command at " + line_of(*found->pending, *found->pending)};

    for (const site *each : places) {
      const step &first = *each->steps.front();
      const bool was_wait = plan_.dropped.contains(&first) && first.blocking;
      if (was_wait && (program_.has_streams || is_unmapped(first))) // it also orders the other streams
        continue;
      schedule tried = plan_;
      for (const step *one : each->steps) {
        tried.waits.erase(one);
        if (plan_.dropped.contains(one))
          tried.relaxed.insert(one);
      }
      if (const auto found = find_hazard(program_, tried))
        needs_[each] = describe(*found, first);
      else
        plan_ = std::move(tried);
    }
    return std::nullopt;
  }

  llvm::DenseSet<const step *> write(editor &edits) const {
    for (const pair &each : pairs_.merged)
      write_pair(each, edits);
    llvm::DenseSet<const step *> listed;
    for (const step *each : program_.steps) {
      const site *at = program_.site_of(*each);
      if (at == nullptr || at->steps.front() != each)
        continue;
      if (each->kind == action::copy)
        listed.insert_range(at->steps);
      if (plan_.dropped.contains(each))
        write_dropped(*at, edits);
      else if (host::is_command(*each))
        write_command(*at, edits);
    }
    return listed;
  }

private:
  static bool may_move_together(const object &one, const object &merged) {
    return &one == &merged ||
           (one.kind == merged.kind && one.kind != host::storage::global &&
            (one.kind != host::storage::stack ||
             (one.variable != nullptr && merged.variable->getLocation() == one.variable->getLocation())));
  }

  const pair &pair_of(const step &dropped) const {
    return *by_device_.lookup(dropped.kind == action::copy ? transfer_of(dropped)->on_device->base
                                                           : dropped.to.start.targets.front().base);
  }

  bool is_unmapped(const step &dropped) const {
    return dropped.kind == action::release && pair_of(dropped).how == sharing::registered;
  }

  const object *blamed_for(const step &command) const {
    for (const pair &each : pairs_.merged)
      if (uses_shared_memory(program_, {.merged = {{&each.device(), each.on_host}}, .managed = {each.place().base}},
                             command))
        return &each.device();
    return &pairs_.merged.back().device();
  }

  void write_pair(const pair &merged, editor &edits) const {
    const site &at = *program_.site_of(*merged.allocation);
    const std::string reason = quoted(merged.device()) + " is now " + quoted(merged.place()) +
                               " itself: neither is written while the other's own value is needed";
    if (merged.how == sharing::moved)
      move_to_shared(program_, merged, unified_, &edits);
    if (merged.how == sharing::registered)
      edits.replace(at.where,
                    {edits.helper("sheath_map", at.where, at.context()) + "(", at.argument(0),
                     ", " + merged.address + ", ", at.argument(1), ")"},
                    reason);
    else if (unified_)
      edits.replace(
          at.where,
          {edits.helper("sheath_share", at.where, at.context()) + "(", at.argument(0), ", " + merged.address + ")"},
          reason);
    else
      edits.replace(at.where, {"cudaHostGetDevicePointer(", at.argument(0), ", (void *)" + merged.address + ", 0)"},
                    reason);
    edits.note("merged", at, reason);
  }

  void write_dropped(const site &at, editor &edits) const {
    const step &first = *at.steps.front();
    const pair &merged = pair_of(first);
    std::string reason = std::string(first.kind == action::copy ? "this copy" : "this free") + " is dropped, because " +
                         quoted(merged.device()) + " is " + quoted(merged.place()) + " itself";
    if (is_unmapped(first)) {
      edits.replace(at.name_span(), {edits.helper("sheath_unmap", at.where, at.context())},
                    quoted(merged.place()) + " is no longer pinned");
      return;
    }
    if (plan_.waits.contains(&first)) {
      reason += "; its wait stays" + (needs_.contains(&at) ? ", because " + needs_.lookup(&at) : "");
      edits.replace(at.where, {"cudaDeviceSynchronize()"}, reason);
    } else {
      edits.remove(at, reason);
    }
    edits.note(first.kind == action::copy ? "dropped-copy" : "dropped-free", at, reason);
  }

  void write_command(const site &at, editor &edits) const {
    const step &first = *at.steps.front();
    if (plan_.waits.contains(&first)) {
      const std::string reason =
          "the host waits here, because this uses memory that it shares and " + needs_.lookup(&at);
      edits.add_after(*statement_around(at, program_.files), {"cudaDeviceSynchronize();"}, reason);
      edits.note("added-wait", at, reason);
    }
    if (first.kind != action::copy)
      return;
    const auto touches_merged = [&](const step *each) {
      return llvm::any_of(pairs_.merged, [&](const pair &one) {
        return host::may_touch(each->to, one.device()) || host::may_touch(each->from, one.device());
      });
    };
    if (llvm::any_of(at.steps, touches_merged))
      edits.replace(at.argument(3), {"cudaMemcpyDefault"}, "one end of this copy is no longer device memory");
    const auto explained = llvm::find_if(at.steps, [&](const step *each) { return pairs_.kept.contains(each); });
    edits.note("kept-copy", at,
               "this copy stays: " +
                   (explained != at.steps.end() ? pairs_.kept.lookup(*explained) : why_unpaired(first)));
  }

  static std::string why_unpaired(const step &copy) {
    if (copy.to.start.is_wild() || copy.from.start.is_wild())
      return "one end is the caller's memory, or memory that is not known";
    if (copy.to.start.only() == nullptr || copy.from.start.only() == nullptr)
      return "one end may be any of several objects";
    const auto ends = transfer_of(copy);
    if (!ends)
      return "it does not go between the host and the device";
    return ends->on_device->base->kind == host::storage::global
               ? quoted(*ends->on_device) + " is a variable of the device's own"
               : "it is not known where in its objects it starts";
  }

  const survey &program_;
  bool unified_;
  pairing pairs_;
  llvm::DenseMap<const object *, const pair *> by_device_;
  llvm::DenseMap<const site *, std::string> needs_; ///< why each wait stays
  schedule plan_;
};

} // namespace

llvm::DenseSet<const step *> merge_pairs(const survey &program, bool unified, editor &edits) {
  for (llvm::DenseMap<const object *, std::string> barred;;) {
    merger attempt(program, unified, find_pairs(program, unified, barred));
    std::optional<bar> failed = attempt.find_clash();
    if (!failed)
      failed = attempt.place_waits();
    if (!failed)
      return attempt.write(edits);
    barred.insert(*failed);
  }
}

} // namespace sheath::rewrite::memory

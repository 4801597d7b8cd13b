#include "rewrite/fuse/intermediates.hpp"

#include "rewrite/fuse/subscripts.hpp"
#include "verify/fusion/questions.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite::fuse {
namespace {

using captures = decltype(intermediate::captures);
using footprints = std::vector<const verify::footprint *>;

/// The capture that an argument is, or is part of.
const capture *holder_of(const host::argument &passed, const launch &owner) {
  const capture *holder = nullptr;
  for (const capture &each : owner.captures)
    holder = each.offset <= passed.offset ? &each : holder;
  return holder;
}

captures pointing_to(const host::object &object, const run &launches, std::size_t chain) {
  captures found;
  for (const launch *each : launches)
    for (const host::argument &passed : each->runs[chain]->launch->arguments)
      if (passed.is_pointer && host::may_touch({passed.address}, object))
        found.emplace_back(each, holder_of(passed, *each));
  return found;
}

/// The one object that a capture points into, or null.
const host::object *object_behind(const launch &owner, const capture *captured, std::size_t chain) {
  for (const host::argument &passed : owner.runs[chain]->launch->arguments)
    if (passed.is_pointer && holder_of(passed, owner) == captured && passed.address.only() != nullptr)
      return passed.address.only()->base;
  return nullptr;
}

class finder {
public:
  finder(knowledge &known, llvm::ArrayRef<const run *> runs) : known_(known) {
    for (const run *launches : runs)
      for (const launch *each : *launches)
        for (const auto [chain, step] : llvm::enumerate(each->runs))
          places_[step] = {launches, chain};
  }

  /// The objects that one launch of a run writes and a later one reads, in the first chain of calls.
  llvm::SetVector<const host::object *> handed_on(const run &launches) {
    llvm::SetVector<const host::object *> written, found;
    for (const verify::footprint *kernel : footprints_of(launches, 0)) {
      for (const verify::touch &each : kernel->touches)
        if (each.reads && written.contains(each.object))
          found.insert(each.object);
      for (const verify::touch &each : kernel->touches)
        if (each.writes && each.object != nullptr)
          written.insert(each.object);
    }
    return found;
  }

  /// Completes `buffer`, which has its owner and its captures.
  obstacle check(intermediate &buffer, std::vector<edit> &edits) {
    const auto [first_launch, first_capture] = buffer.captures.front();
    for (std::size_t chain = 0; chain < first_launch->runs.size(); ++chain) {
      const host::object *object = object_behind(*first_launch, first_capture, chain);
      if (object == nullptr || pointing_to(*object, *buffer.owner, chain) != buffer.captures)
        return "its pointers do not always point to one buffer";
      buffer.objects.push_back(object);
      if (obstacle why = check_contents(*object, footprints_of(*buffer.owner, chain)))
        return why;
    }
    for (const auto &[owner, captured] : buffer.captures) {
      if (element_type(*captured).isNull() || element_type(*captured) != element_type(*first_capture))
        return "its elements are not plain numbers of one type";
      if (obstacle why = only_subscripted(known_, *owner, *captured, edits))
        return why;
    }
    return std::nullopt;
  }

private:
  footprints footprints_of(const run &launches, std::size_t chain) {
    footprints found;
    for (const launch *each : launches)
      found.push_back(known_.footprint_of(*each->runs[chain]));
    return found;
  }

  obstacle check_contents(const host::object &object, const footprints &kernels) {
    if (object.kind != host::storage::allocation || object.exposed)
      return "code that the host model does not follow may read it";
    if (const host::step *reader = other_reader(object, kernels)) {
      const report::location where = known_.program.files().in_input(host::location_of(*reader));
      return "it may be read on line " + std::to_string(where.line) + " of " +
             llvm::sys::path::filename(where.file).str();
    }
    if (!verify::reads_only_own_writes(kernels, object))
      return "a work-item may read from it what it has not written in this launch";
    if (!verify::keeps_to_one_element(kernels, object))
      return "it is not proved that each work-item keeps to one element of its own, within bounds";
    return std::nullopt;
  }

  /// A step outside `kernels` that may depend on what they leave in `object`, in this round of the program or a later.
  const host::step *other_reader(const host::object &object, const footprints &kernels) {
    const auto reads = [&](const host::effect &each) { return each.may.reads && host::may_touch(each.bytes, object); };
    const host::step *found = nullptr;
    host::for_each_step(known_.program.model().steps, [&](const host::step &each) {
      if (found != nullptr || llvm::none_of(known_.program.effects_of(each), reads))
        return;
      const auto place = places_.find(&each);
      const footprints theirs =
          place == places_.end() ? footprints() : footprints_of(*place->second.first, place->second.second);
      if (theirs != kernels && (theirs.empty() || !verify::reads_only_own_writes(theirs, object)))
        found = &each;
    });
    return found;
  }

  knowledge &known_;
  llvm::DenseMap<const host::step *, std::pair<const run *, std::size_t>> places_; ///< a run, and a chain of calls
};

} // namespace

std::vector<intermediate> find_intermediates(knowledge &known, llvm::ArrayRef<const run *> runs, changes &made) {
  finder search(known, runs);
  std::vector<intermediate> found;
  for (const run *launches : runs) {
    for (const host::object *object : search.handed_on(*launches)) {
      intermediate buffer{launches, pointing_to(*object, *launches, 0)};
      const span &where = buffer.captures.front().first->text;
      std::vector<edit> edits;
      if (const obstacle why = search.check(buffer, edits)) {
        made.findings.push_back(known.note("fuse.in-memory", quoted(*object) + " stays in memory: " + *why, where));
        continue;
      }
      made.findings.push_back(known.note("fuse.private",
                                         quoted(*object) +
                                             " becomes a private variable: each work-item reads back only the element "
                                             "that it wrote, and nothing else needs it",
                                         where));
      llvm::append_range(made.edits, edits);
      found.push_back(std::move(buffer));
    }
  }
  return found;
}

} // namespace sheath::rewrite::fuse

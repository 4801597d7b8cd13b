#include "verify/fusion/questions.hpp"

#include <llvm/ADT/SetVector.h>

namespace sheath::verify {
namespace {

/// Where the terms of several launches meet. They share the geometry, the host's numbers and the ids of two work-items.
/// Each launch has its own memory contents, because those change from one to the next.
class common_ground {
public:
  /// The same symbol for each use of `key`, which is what it stands for.
  term shared(const void *key, const declaration &what) {
    term &symbol = shared_[key];
    return symbol.exists() ? symbol : symbol = terms.symbol(what) + 0;
  }

  bool refutes(term condition) { return oracle_.refutes(condition) && !terms.is_spoiled(); }

  term_store terms;
  /// Only the addresses of these matter: they are keys for `shared`.
  std::array<char, 6> geometry{};
  std::array<std::array<char, 6>, 2> ids{};

private:
  solver oracle_;
  llvm::DenseMap<const void *, term> shared_;
};

/// One launch on the common ground, as work-item number `item` runs it.
class viewpoint {
public:
  viewpoint(common_ground &ground, const footprint &of, unsigned item) : ground_(ground), of_(of) {
    const world &launch = of.launch;
    for (const auto [number, source] : llvm::zip(launch.unknowns, of.known.unknowns))
      share(number, source);
    for (unsigned axis = 0; axis < 3; ++axis) {
      share(launch.groups[axis], &ground.geometry[axis]);
      share(launch.items[axis], &ground.geometry[axis + 3]);
      share(launch.first.group[axis], &ground.ids[item][axis]);
      share(launch.first.local[axis], &ground.ids[item][axis + 3]);
    }
  }

  term operator()(term root) {
    for (const term at : subterms(root))
      if (!copies_.contains(at)) {
        const term made = copy(at);
        copies_[at] = made;
      }
    return copies_.at(root);
  }

  term is_other_item_than(viewpoint &other) {
    term_list equal_ids;
    const identity &own = of_.launch.first, &theirs = other.of_.launch.first;
    for (unsigned axis = 0; axis < 3; ++axis) {
      equal_ids.push_back(equal((*this)(own.group[axis]), other(theirs.group[axis])));
      equal_ids.push_back(equal((*this)(own.local[axis]), other(theirs.local[axis])));
    }
    return !conjoin(ground_.terms, equal_ids);
  }

  term makes(const touch &access) { return (*this)(access.guard) && (*this)(access.context); }

  /// Whether the access includes the byte at `place`, if it is made.
  term spans(const touch &access, term place) {
    const term offset = (*this)(access.offset);
    return offset <= place && place < offset + (*this)(access.bytes);
  }

  term reaches(const host::object *object, term place, bool only_writes) {
    term_list ways;
    for (const touch &each : of_.touches)
      if (each.object == object && (each.writes || !only_writes))
        ways.push_back(makes(each) && spans(each, place));
    return disjoin(ground_.terms, ways);
  }

private:
  void share(term own, const void *key) {
    if (key != nullptr && own->kind == op::symbol)
      copies_[own] = ground_.shared(key, own->store->declaration_of(own));
  }

  term copy(term old) {
    const auto operands =
        llvm::to_vector<4>(llvm::map_range(old->operands, [&](term each) { return copies_.at(each); }));
    if (old->kind == op::symbol)
      return ground_.terms.symbol(old->store->declaration_of(old)) + 0;
    if (old->kind != op::apply)
      return rebuild(ground_.terms, old, operands);
    const auto [function, is_new] = functions_.try_emplace(static_cast<unsigned>(old->value));
    if (is_new)
      function->second = ground_.terms.declare(old->store->declaration_of(old));
    return ground_.terms.apply(function->second, operands);
  }

  common_ground &ground_;
  const footprint &of_;
  llvm::DenseMap<term, term> copies_;
  llvm::DenseMap<unsigned, unsigned> functions_;
};

term any_place(common_ground &ground) {
  return ground.terms.symbol({.name = "place", .range = interval::of_signed(66)});
}

bool is_crossed(common_ground &ground, const footprint &one, const footprint &other, const host::object *object) {
  viewpoint first(ground, one, 0), second(ground, other, 1);
  const term place = any_place(ground);
  const term clash = (first.reaches(object, place, true) && second.reaches(object, place, false)) ||
                     (first.reaches(object, place, false) && second.reaches(object, place, true));
  return !ground.refutes(clash && first.is_other_item_than(second));
}

/// Whether `one` goes through a pointer that may point anywhere, and that matters to `other`.
bool strays_into(const footprint &one, const footprint &other) {
  const bool other_writes = llvm::any_of(other.touches, [](const touch &each) { return each.writes; });
  return llvm::any_of(one.touches, [&](const touch &each) {
    return each.object == nullptr && (each.writes ? !other.touches.empty() : other_writes);
  });
}

} // namespace

std::optional<crossing> crossing_between(const footprint &earlier, const footprint &later) {
  if (strays_into(earlier, later) || strays_into(later, earlier))
    return crossing{};
  llvm::SetVector<const host::object *> contested;
  for (const auto &[one, other] : {std::pair(&earlier, &later), std::pair(&later, &earlier)})
    for (const touch &each : one->touches)
      if (each.writes && llvm::is_contained(llvm::map_range(other->touches, std::mem_fn(&touch::object)), each.object))
        contested.insert(each.object);
  common_ground ground;
  for (const host::object *object : contested)
    if (is_crossed(ground, earlier, later, object))
      return crossing{object};
  return std::nullopt;
}

bool reads_only_own_writes(llvm::ArrayRef<const footprint *> run, const host::object &object) {
  common_ground ground;
  const term place = any_place(ground);
  term is_unwritten = ground.terms.truth(true);
  for (const footprint *launch : run) {
    if (launch->may_stray())
      return false;
    viewpoint item(ground, *launch, 0);
    for (const touch &each : launch->touches) {
      if (each.object != &object)
        continue;
      if (each.reads && !ground.refutes(item.makes(each) && item.spans(each, place) && is_unwritten))
        return false;
      if (each.writes && !each.is_in_loop)
        is_unwritten = is_unwritten && !(item(each.guard) && item.spans(each, place));
    }
  }
  return true;
}

bool keeps_to_one_element(llvm::ArrayRef<const footprint *> run, const host::object &object) {
  common_ground ground;
  term own_offset, own_bytes;
  for (const footprint *launch : run) {
    viewpoint item(ground, *launch, 0);
    for (const touch &each : launch->touches) {
      if (each.object != &object)
        continue;
      if (each.is_atomic || !each.length.exists())
        return false;
      const term offset = item(each.offset), bytes = item(each.bytes);
      if (!own_offset.exists()) {
        // A second view has other contents and loop counters, so it agrees only if the offset depends on neither.
        own_offset = viewpoint(ground, *launch, 0)(each.offset);
        own_bytes = bytes;
      }
      const term is_own = equal(offset, own_offset) && equal(bytes, own_bytes);
      if (!ground.refutes(item.makes(each) && !(is_own && offset >= 0 && offset + bytes <= item(each.length))))
        return false;
    }
    if (launch->may_stray() || is_crossed(ground, *launch, *launch, &object))
      return false;
  }
  return true;
}

} // namespace sheath::verify

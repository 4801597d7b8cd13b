// The finished model: without the steps that concern no device, and with each step's place in the tree.
#include "host/interpret/interpreter.hpp"

namespace sheath::host {
namespace {

using object_set = llvm::DenseSet<const object *>;

bool is_host_use(const step &at) {
  return llvm::is_contained({action::read, action::write, action::allocate, action::release}, at.kind);
}

bool is_control(const step &at) { return at.kind < action::stop; }

void for_each_target(const step &at, llvm::function_ref<void(const target &)> visit) {
  const auto visit_all = [&](const pointer &address) { llvm::for_each(address.targets, visit); };
  for (const pointer *each : {&at.to.start, &at.from.start, &at.queue})
    visit_all(*each);
  llvm::for_each(at.after, visit_all);
  if (at.launch != nullptr)
    for (const argument &each : at.launch->arguments)
      visit_all(each.address);
}

/// Adds the objects that commands use, and the flags that guard commands. Says whether `steps` have any command.
bool add_device_objects(llvm::ArrayRef<step> steps, object_set &kept) {
  bool any = false;
  for (const step &each : steps) {
    if (each.kind == action::allocate && each.to.start.targets.front().base->kind == storage::heap)
      kept.insert(each.to.start.targets.front().base); // an edit of its allocator must know of every block
    bool matters = each.kind >= action::pin || (is_host_use(each) && each.callee != nullptr);
    matters |= add_device_objects(each.body, kept);
    matters |= add_device_objects(each.otherwise, kept);
    if (matters)
      for_each_target(each, [&](const target &place) { kept.insert(place.base); });
    any |= matters;
  }
  return any;
}

/// Whether nothing happens in `outer`, and control leaves it only for `exit`.
bool is_idle(const step &outer, unsigned exit) {
  llvm::SmallDenseSet<unsigned> inside{exit};
  bool idle = true;
  for_each_step(outer, [&](const step &each) {
    idle &= is_control(each);
    if (each.kind == action::landing)
      inside.insert(each.label);
  });
  for_each_step(outer, [&](const step &each) { idle &= each.kind != action::jump || inside.contains(each.label); });
  return idle;
}

/// A variable that a kernel is given changes without a step, so it is no flag.
void forget_flags_among(std::vector<step> &steps, const object_set &given) {
  for (step &each : steps) {
    if (each.kind == action::branch && each.from.start.only() != nullptr &&
        given.contains(each.from.start.only()->base))
      each.from = {};
    forget_flags_among(each.body, given);
    forget_flags_among(each.otherwise, given);
  }
}

void prune(std::vector<step> &steps, const object_set &kept) {
  const auto concerns_kept = [&](const pointer &address) {
    return address.unknown || llvm::any_of(address.targets, [&](const target &each) {
             return each.base->exposed || each.base->where != space::host || kept.contains(each.base);
           });
  };
  std::vector<step> rest;
  llvm::SmallDenseSet<unsigned> jumped_to;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    step &each = steps[index];
    prune(each.body, kept);
    prune(each.otherwise, kept);
    if (each.kind == action::branch && !concerns_kept(each.from.start))
      each.from = {};
    const bool lands_next = index + 1 < steps.size() && steps[index + 1].kind == action::landing;
    const bool leads_on = each.kind == action::branch || each.kind == action::call ||
                          (lands_next && (each.kind == action::loop || each.kind == action::jump));
    if ((leads_on && is_idle(each, lands_next ? steps[index + 1].label : 0)) ||
        (is_host_use(each) && !concerns_kept(each.to.start) && !concerns_kept(each.from.start)))
      continue;
    if (each.kind == action::landing) {
      for_each_step(rest,
                    [&](const step &earlier) { jumped_to.insert(earlier.kind == action::jump ? earlier.label : 0); });
      if (!jumped_to.contains(each.label))
        continue;
    }
    rest.push_back(std::move(each));
  }
  steps = std::move(rest);
}

void link(std::vector<step> &steps, const step *parent, unsigned &count) {
  for (step &each : steps) {
    each.parent = parent;
    each.index = count++;
    link(each.body, &each, count);
    link(each.otherwise, &each, count);
  }
}

} // namespace

void tidy(program &model) {
  object_set kept;
  add_device_objects(model.steps, kept);
  prune(model.steps, kept);
  object_set given;
  for_each_step(model.steps, [&](const step &each) {
    for_each_target(each, [&](const target &place) {
      model.objects[place.base->id].many |= place.earlier;
      if (each.kind == action::launch)
        given.insert(place.base);
    });
  });
  forget_flags_among(model.steps, given);
  unsigned count = 0;
  link(model.steps, nullptr, count);
}

} // namespace sheath::host

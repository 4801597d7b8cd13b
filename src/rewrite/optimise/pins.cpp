// Host memory that repeated code pins and unpins stays pinned: a variable for good, anything else to the end of the loop.
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/statements.hpp"

namespace sheath::rewrite::optimise {
namespace {

bool is_fixed_pin(const step &at) {
  const host::target *place = at.to.start.only();
  return at.kind == action::pin && portable_callee(at) == "pin" && place != nullptr &&
         host::constant_of(place->offset) && !place->base->many && place->base->kind != host::storage::caller;
}

/// Whether the memory stays where it is throughout a loop, which control leaves only at its end.
bool lasts_through(const host::object &memory, const step &loop) {
  bool lasts = loop.node != nullptr && !has_early_exit(loop.node);
  host::for_each_step(loop, [&](const step &each) {
    const bool may_move = each.kind == action::allocate || each.kind == action::release;
    lasts &= !(may_move && host::may_touch(each.to, memory)) && !(each.kind == action::unknown && memory.exposed);
  });
  return lasts;
}

/// The outermost loop through which the pinned memory lasts.
const step *loop_for(const step &pin) {
  const step *found = nullptr;
  for (const step *loop = host::loop_around(pin); loop != nullptr && lasts_through(*pin.to.start.only()->base, *loop);
       loop = host::loop_around(*loop))
    found = loop;
  return found;
}

/// The one site that undoes a pin, if no other pins or unpins that memory.
const site *unpin_for(const survey &program, const site &pin, llvm::ArrayRef<site> unpins) {
  const site *found = llvm::find_if(unpins, [&](const site &each) {
    return std::ranges::equal(pin.steps, each.steps, [](const step *first, const step *last) {
      const host::target *start = first->to.start.only(), *place = last->to.start.only();
      return place != nullptr && place->base == start->base && place->offset == start->offset &&
             first->parent == last->parent && first->index < last->index;
    });
  });
  const auto is_rival = [&](const step *each) {
    // A copy that does not block on pinned memory may be relied on to block on the same memory when it is not pinned.
    if (portable_callee(*each) == "copy_async")
      return (host::may_overlap(each->to, pin.first().to) || host::may_overlap(each->from, pin.first().to)) &&
             llvm::none_of(llvm::zip(pin.steps, found->steps), [&](const auto &pair) {
               return std::get<0>(pair)->index < each->index && each->index < std::get<1>(pair)->index;
             });
    return (each->kind == action::pin || each->kind == action::unpin) && host::may_overlap(each->to, pin.first().to) &&
           !llvm::is_contained(pin.steps, each) && !llvm::is_contained(found->steps, each);
  };
  return found == unpins.end() || llvm::any_of(program.steps(), is_rival) ? nullptr : found;
}

void keep_pinned(survey &program, const site &pin, const site &unpin, changes &wanted) {
  const host::target &memory = *pin.first().to.start.only();
  const bool is_variable = memory.base->kind == host::storage::global;
  const step *loop = is_variable || pin.steps.size() != 1 ? nullptr : loop_for(pin.first());
  const auto end = loop == nullptr ? std::nullopt : as_statement(program, *loop->node, *loop->function);
  const auto place = place_above(program, *pin.function);
  const auto arguments =
      span_of({pin.call().getArg(0)->getBeginLoc(), pin.call().getArg(1)->getEndLoc()}, pin.context());
  const bool is_in_reach = end && place && end->where.file == place->file && end->where.end > place->begin &&
                           pin.function->getEnclosingNamespaceContext()->Encloses(loop->function);
  const bool is_one_object =
      llvm::all_of(pin.steps, [&](const step *each) { return *each->to.start.only() == memory; });
  if ((!is_variable && !is_in_reach) || !is_one_object || !place || !program.is_source(place->file) || !arguments ||
      *arguments == pin.where || !is_pure(unpin.call().getArg(0)))
    return;

  const std::string holder = program.fresh_name(name_at(pin.first().to) + "_pin");
  const std::string reason = "this pin is hoisted: " + name_at(pin.first().to) + " stays pinned until " +
                             (is_variable ? "the program ends" : "the loop ends");
  wanted.edits.push_back({*place, {"static sheath::kept_pin " + holder + ";\n\n"}, reason});
  program.change(wanted, "hoist", {pin.where, {"sheath::keep_pinned(", *arguments, ", " + holder + ")"}, reason});
  const bool is_alone = sole_statement(program, unpin).has_value();
  wanted.edits.push_back({is_alone ? sole_statement(program, unpin)->where : unpin.where,
                          {is_alone ? "sheath::wait_all();" : "(sheath::wait_all(), sheath::success)"},
                          "the wait that unpinning implied"});
  if (!is_variable)
    wanted.edits.push_back(insert_after(program, *end, {"sheath::let_go(" + holder + ");"}, reason));
}

} // namespace

void hoist_pins(survey &program, changes &wanted) {
  const std::vector<site> unpins = program.sites([](const step &each) { return portable_callee(each) == "unpin"; });
  for (const site &pin : program.sites(is_fixed_pin))
    if (const site *unpin = repeats(pin) ? unpin_for(program, pin, unpins) : nullptr)
      keep_pinned(program, pin, *unpin, wanted);
}

} // namespace sheath::rewrite::optimise

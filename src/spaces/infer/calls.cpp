// The rules for calls: a function's principal type is instantiated, and a built-in has a rule of its own.
#include "spaces/infer/rules.hpp"

#include "ir/accesses.hpp"
#include "ir/builtins.hpp"
#include "ir/maths.hpp"
#include "spaces/questions.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace sheath::spaces {
namespace {

using enum object::kind;

/// Replaces the objects of a callee's type by what they stand for at one call.
class instance {
public:
  instance(const llvm::CallBase &call, typing &caller, const typing &callee)
      : call_(call), caller_(caller), held_(caller.held), callee_(callee), bound_(caller.calls[&call]) {
    bound_.resize(llvm::size(callee.held.ids()));
  }

  /// Returns whether any of them has grown.
  bool bind() {
    bool has_grown = false;
    for (const object_id id : callee_.held.ids())
      has_grown |= bound(id).add(meaning_of(id));
    return has_grown;
  }

  void apply_effects() {
    held_.note_escape(callee_.held.escaped());
    for (const object_id id : callee_.held.ids()) {
      const object &theirs = callee_.held[id];
      if (theirs.has_escaped)
        held_.let_escape(bound(id));
      if (!theirs.is_callers())
        continue;
      for (const field &written : theirs.fields)
        held_.store(bound(id).moved(written.place.at), written.place.bytes, substituted(written.content));
      for (const extent &read : theirs.read_as_data)
        held_.read_as_data(bound(id).moved(read.at), read.bytes);
    }
  }

  type substituted(const type &theirs) {
    type ours;
    for (const target &each : theirs)
      for (target found : held_.in_role(bound(each.object).moved(each.at), each.part).narrowed(each.within)) {
        found.slot = each.slot;
        found.site = found.site != nullptr ? found.site : each.site;
        ours.add(found);
      }
    return ours;
  }

private:
  type &bound(object_id id) { return bound_[static_cast<unsigned>(id)]; }

  type meaning_of(object_id id) {
    const object &theirs = callee_.held[id];
    type found;
    switch (theirs.what) {
    case shared:
      return type(id);
    case variable:
      return type(object_id::frame);
    case table:
    case borrowed:
      return held_.address_of(*theirs.origin);
    case parameter: {
      const std::int64_t slot = theirs.sources.front().at.phase;
      return caller_.of(call_.getArgOperandUse(llvm::cast<llvm::Argument>(theirs.origin)->getArgNo()))
          .slots(slot, slot + 1);
    }
    case loaded:
      for (const source &place : theirs.sources)
        found.add(held_.load(bound(place.parent).moved(place.at), call_));
    }
    return found;
  }

  const llvm::CallBase &call_;
  typing &caller_;
  memory &held_;
  const typing &callee_;
  std::vector<type> &bound_;
};

/// A function that calls itself has one type for all those calls, as in ML. Returns whether that has grown.
bool pass_to_itself(const llvm::CallBase &call, typing &types) {
  bool has_grown = false;
  for (const auto [formal, actual] : llvm::zip(types.function.args(), call.args())) {
    const type given = types.of(actual);
    if (formal.hasByValAttr())
      types.held.copy(types.of(formal), given, formal.getPassPointeeByValueCopySize(call.getDataLayout()), call);
    else
      has_grown |= types.values[&formal].add(given);
  }
  return has_grown;
}

std::int64_t bytes_in(const llvm::Value *length) {
  const auto *fixed = llvm::dyn_cast_if_present<llvm::ConstantInt>(length);
  return fixed != nullptr ? fixed->getLimitedValue(offsets::far) : offsets::far;
}

void apply_bulk(const llvm::MemIntrinsic &bulk, typing &types) {
  const type to = types.of(bulk.getRawDestUse());
  const std::int64_t bytes = bytes_in(bulk.getLength());
  if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&bulk))
    return types.held.copy(to, types.of(copy->getRawSourceUse()), bytes, bulk);
  const auto *filling = llvm::dyn_cast<llvm::Constant>(bulk.getArgOperand(1));
  types.held.store(to, bytes,
                   type(filling != nullptr && filling->isNullValue() ? object_id::null : object_id::foreign));
}

/// These neither keep nor write an address.
bool only_looks(const llvm::CallBase &call, llvm::StringRef name) {
  const auto *hint = llvm::dyn_cast<llvm::IntrinsicInst>(&call);
  if (hint != nullptr)
    return hint->isAssumeLikeIntrinsic() || hint->getIntrinsicID() == llvm::Intrinsic::prefetch;
  return name == test_name || name == "free" || name.starts_with("__assert") || name.contains("printf");
}

/// Whether a function without a body is one of the languages' own, which touch only what they are given.
bool is_built_in(const llvm::CallBase &call, llvm::StringRef name) {
  const llvm::Function *callee = call.getCalledFunction();
  return call.isInlineAsm() ||
         (callee != nullptr && callee->isDeclaration() &&
          (callee->isIntrinsic() || name.contains("__") || ir::is_maths_function(name) || name == ir::async_copy_name ||
           llvm::none_of(call.args(), [](const llvm::Use &each) { return each->getType()->isPointerTy(); })));
}

type type_of_unknown_call(const llvm::CallBase &call, typing &types, llvm::StringRef name) {
  memory &held = types.held;
  const bool is_known = is_built_in(call, name);
  const bool returns_pointer = call.getType()->isPointerTy() && name != ir::async_copy_name;
  if (!is_known || returns_pointer)
    held.note_escape(held[object_id::unknown].spaces);
  if (!is_known)
    for (const llvm::GlobalVariable &each : call.getModule()->globals())
      if (space_of(each) == local)
        held.let_escape(held.address_of(each));
  for (const llvm::Use &argument : call.args())
    if (!is_known || returns_pointer || !argument->getType()->isPointerTy() ||
        (call.isInlineAsm() && is_word(*call.getType())))
      held.let_escape(types.of(argument));
  for (const ir::access &each : ir::accesses_of(call)) {
    held.read_as_data(types.of(*each.address), bytes_in(each.bytes));
    held.store(types.of(*each.address), bytes_in(each.bytes), type(object_id::foreign));
  }
  return filled(*call.getType(), is_known && !returns_pointer ? object_id::number : object_id::unknown,
                call.getDataLayout());
}

} // namespace

type type_of_call(const llvm::CallBase &call, typing &types, const inference &known, bool &has_grown) {
  if (const typing *callee = known.find(call.getCalledFunction())) {
    instance here(call, types, *callee);
    has_grown |= here.bind();
    here.apply_effects();
    return here.substituted(callee->result);
  }
  if (call.getCalledFunction() == &types.function && !types.is_kernel) {
    has_grown |= pass_to_itself(call, types);
    return types.result;
  }
  if (const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    apply_bulk(*bulk, types);
    return {};
  }
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::ptrmask:
    return types.of(call.getArgOperandUse(0)).moved(offsets::any());
  case llvm::Intrinsic::launder_invariant_group:
  case llvm::Intrinsic::strip_invariant_group:
  case llvm::Intrinsic::ptr_annotation:
  case llvm::Intrinsic::expect:
    return types.of(call.getArgOperandUse(0));
  default:
    break;
  }
  const llvm::StringRef name = call.getCalledOperand()->getName();
  if (name == cast_name) {
    type result = types.of(call.getArgOperandUse(0)).narrowed(spaces_asked_by(call));
    result.add(target{object_id::null});
    return result;
  }
  if (name == "malloc") {
    type result(object_id::buffer);
    result.add(target{object_id::null});
    return result;
  }
  return only_looks(call, name) ? filled(*call.getType(), object_id::number, call.getDataLayout())
                                : type_of_unknown_call(call, types, name);
}

} // namespace sheath::spaces

// LLVM's intrinsics for NVIDIA's GPUs.
#include "frontend/cuda/lower.hpp"

#include "spaces/questions.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace sheath::frontend::cuda {
namespace {

using ir::builtin;
using llvm::AtomicRMWInst;

constexpr std::pair<llvm::StringRef, builtin> geometry[] = {{"tid", builtin::local_id},
                                                            {"ntid", builtin::local_size},
                                                            {"ctaid", builtin::group_id},
                                                            {"nctaid", builtin::group_count}};

llvm::Value *own_bit(call_site &site) { return site.CreateShl(site.getInt32(1), site.builtin(builtin::lane)); }
llvm::Value *lower_bits(call_site &site) { return site.CreateSub(own_bit(site), site.getInt32(1)); }
llvm::Value *bits_to_own(call_site &site) {
  llvm::Value *below = lower_bits(site);
  return site.CreateOr(below, own_bit(site));
}

constexpr lowering_row registers[] = {
    {"laneid", [](call_site &s) { return s.builtin(builtin::lane); }},
    {"warpsize", [](call_site &s) -> llvm::Value * { return s.getInt32(32); }},
    {"lanemask_eq", own_bit},
    {"lanemask_lt", lower_bits},
    {"lanemask_le", bits_to_own},
    {"lanemask_ge", [](call_site &s) { return s.CreateNot(lower_bits(s)); }},
    {"lanemask_gt", [](call_site &s) { return s.CreateNot(bits_to_own(s)); }},
};

/// The operands of a collective. The forms without `_sync` take no mask.
llvm::SmallVector<llvm::Value *> with_mask(call_site &site, llvm::StringRef name) {
  llvm::SmallVector<llvm::Value *> operands = site.arguments();
  if (!name.contains("sync"))
    operands.insert(operands.begin(), site.getInt32(~0U));
  return operands;
}

/// PTX's `shfl`. Its last operand holds the last lane of a segment, and above that the lane bits that name the segment.
llvm::Value *lower_shuffle(call_site &site, llvm::StringRef name) {
  if (site.type()->isStructTy())
    return site.opaque(ir::opaque::arbitrary);
  const llvm::SmallVector<llvm::Value *> operands = with_mask(site, name);
  llvm::Value *lane = site.builtin(builtin::lane);
  llvm::Value *step = site.CreateAnd(operands[2], 31);
  llvm::Value *segment = site.CreateAnd(site.CreateLShr(operands[3], 8), 31);
  llvm::Value *within = site.CreateXor(segment, 31);
  llvm::Value *first = site.CreateAnd(lane, segment);
  llvm::Value *limit = site.CreateOr(first, site.CreateAnd(operands[3], within));

  const bool is_up = name.contains(".up.");
  llvm::Value *source = is_up                     ? site.CreateSub(lane, step)
                        : name.contains(".down.") ? site.CreateAdd(lane, step)
                        : name.contains(".bfly.") ? site.CreateXor(lane, step)
                                                  : site.CreateOr(first, site.CreateAnd(step, within));
  source =
      site.CreateSelect(is_up ? site.CreateICmpSGE(source, limit) : site.CreateICmpSLE(source, limit), source, lane);
  llvm::Value *bits = site.CreateBitCast(operands[1], site.getInt32Ty());
  return site.CreateBitCast(site.builtin(builtin::shuffle, {operands[0], bits, source}), site.type());
}

llvm::Value *lower_vote(call_site &site, llvm::StringRef name) {
  const llvm::SmallVector<llvm::Value *> operands = with_mask(site, name);
  const auto ballot = [&](llvm::Value *holds) {
    return site.builtin(builtin::ballot, {operands[0], site.truth(holds)});
  };
  if (name.starts_with("ballot"))
    return ballot(operands[1]);
  if (name.starts_with("any"))
    return site.CreateIsNotNull(ballot(operands[1]));
  llvm::Value *all = site.CreateIsNull(ballot(site.CreateNot(operands[1])));
  return name.starts_with("all") ? all : site.CreateOr(all, site.CreateIsNull(ballot(operands[1])));
}

/// Only barrier 0 with every work-item is the group's barrier. Named and counted barriers are not modelled.
llvm::Value *lower_barrier(call_site &site, llvm::StringRef name) {
  const auto *number = llvm::dyn_cast<llvm::ConstantInt>(site.argument(0));
  if (number == nullptr || !number->isZero() || !name.ends_with(".all"))
    return nullptr;
  llvm::Value *barrier = site.barrier(abi::fence_all);
  if (name.starts_with("sync"))
    return barrier;
  const bool needs_all = name.starts_with("red.and");
  llvm::Value *holds = needs_all ? site.CreateNot(site.argument(1)) : site.argument(1);
  llvm::Value *count = site.builtin(builtin::tally, site.truth(holds));
  if (name.starts_with("red.popc"))
    return count;
  return needs_all ? site.CreateIsNull(count) : site.CreateIsNotNull(count);
}

/// `OPERATION.gen.KIND.SCOPE...`. The name does not say whether the operands have a sign; the wrapper's name does.
llvm::Value *lower_scoped_atomic(call_site &site, llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef> words;
  name.split(words, '.');
  const std::optional<abi::scope> scope = words.size() > 3 ? scope_named(words[3]) : std::nullopt;
  return scope ? atomic_named(site, words[0], site.arguments(), !written_in(site.call).starts_with("__u"), *scope,
                              llvm::AtomicOrdering::Monotonic)
               : nullptr;
}

llvm::Value *lower_fence(call_site &site, llvm::StringRef name) {
  const std::optional<abi::scope> scope = scope_named(name);
  return scope ? site.fence(llvm::AtomicOrdering::SequentiallyConsistent, *scope) : nullptr;
}

/// `__isShared` and its kin.
llvm::Value *lower_space_test(call_site &site, llvm::StringRef name) {
  const unsigned wanted = llvm::StringSwitch<unsigned>(name)
                              .Case("global", spaces::global)
                              .StartsWith("shared", spaces::local)
                              .Case("const", spaces::constant)
                              .Case("local", spaces::own)
                              .Default(0);
  return wanted != 0 ? spaces::ask_test(site, site.argument(0), wanted) : nullptr;
}

llvm::Value *arbitrary(call_site &site, llvm::StringRef /*name*/) { return site.opaque(ir::opaque::arbitrary); }

struct family {
  llvm::StringRef prefix;
  llvm::Value *(*lower)(call_site &, llvm::StringRef rest);
};

constexpr family families[] = {
    {"read.ptx.sreg.", special_register},
    {"barrier.cta.", lower_barrier},
    {"bar.warp.sync",
     [](call_site &s, llvm::StringRef) { return s.builtin(builtin::sub_group_barrier, s.argument(0)); }},
    {"shfl", lower_shuffle},
    {"vote.", lower_vote},
    {"atomic.", lower_scoped_atomic},
    {"membar.", lower_fence},
    {"fence.sc.", lower_fence},
    {"ldu.global",
     [](call_site &s, llvm::StringRef) -> llvm::Value * { return s.CreateLoad(s.type(), s.argument(0)); }},
    {"texsurf.handle", [](call_site &s, llvm::StringRef) { return s.opaque(ir::opaque::texel); }},
    {"isspacep.", lower_space_test},
    {"activemask", arbitrary},
    {"match.", arbitrary},
    {"redux.", arbitrary},
    {"nanosleep", arbitrary},
};

} // namespace

llvm::Value *special_register(call_site &site, llvm::StringRef name) {
  const auto [vector, axis] = name.split('.');
  const auto *row = llvm::find_if(geometry, [&](const auto &each) { return each.first == vector; });
  if (row != std::end(geometry) && (axis == "x" || axis == "y" || axis == "z"))
    return site.builtin(row->second, site.getInt32(axis[0] - 'x'));
  std::string word = name.str();
  llvm::replace(word, '.', '_');
  llvm::Value *known = lower_by(registers, word, site);
  return known != nullptr ? known : ir::call(site, ir::opaque::arbitrary, name, site.type());
}

std::optional<abi::scope> scope_named(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<abi::scope>>(name)
      .Cases({"cta", "cluster"}, abi::scope::work_group)
      .Cases({"gl", "gpu"}, abi::scope::device)
      .Case("sys", abi::scope::system)
      .Default(std::nullopt);
}

llvm::Value *atomic_named(call_site &site, llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands, bool is_signed,
                          abi::scope scope, llvm::AtomicOrdering order) {
  if (name == "cas" && operands.size() == 3)
    return site.compare_exchange(operands[0], operands[1], operands[2], scope, order);
  const bool is_float = operands.back()->getType()->isFPOrFPVectorTy();
  const auto operation = llvm::StringSwitch<AtomicRMWInst::BinOp>(name)
                             .Case("add", is_float ? AtomicRMWInst::FAdd : AtomicRMWInst::Add)
                             .Case("exch", AtomicRMWInst::Xchg)
                             .Case("and", AtomicRMWInst::And)
                             .Case("or", AtomicRMWInst::Or)
                             .Case("xor", AtomicRMWInst::Xor)
                             .Case("min", is_signed ? AtomicRMWInst::Min : AtomicRMWInst::UMin)
                             .Case("max", is_signed ? AtomicRMWInst::Max : AtomicRMWInst::UMax)
                             .Case("inc", AtomicRMWInst::UIncWrap)
                             .Case("dec", AtomicRMWInst::UDecWrap)
                             .Default(AtomicRMWInst::BAD_BINOP);
  if (operation == AtomicRMWInst::BAD_BINOP || operands.size() != 2 || (is_float && name != "add" && name != "exch"))
    return nullptr;
  return site.atomic(operation, operands[0], operands[1], scope, order);
}

llvm::Value *lower_intrinsic(call_site &site, llvm::StringRef name) {
  const auto *row = llvm::find_if(families, [&](const family &each) { return name.starts_with(each.prefix); });
  if (row != std::end(families))
    if (llvm::Value *lowered = row->lower(site, name.drop_front(row->prefix.size())))
      return lowered;
  // Some that touch no memory, such as the tensor cores', exchange values between lanes.
  if (site.call.doesNotAccessMemory())
    return site.opaque(site.call.isConvergent() || site.call.arg_empty() ? ir::opaque::arbitrary : ir::opaque::pure);
  return unknown_call(site, name);
}

} // namespace sheath::frontend::cuda

#include "codegen/spirv/spirv.hpp"

#include "codegen/ptx/passes.hpp"
#include "codegen/spirv/assemble.hpp"
#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"
#include "ir/calls.hpp"
#include "ir/conversions.hpp"
#include "ir/pipes.hpp"

#include <sheath/abi/spirv.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

namespace sheath::codegen {
namespace {

using namespace spirv;

constexpr llvm::StringLiteral piped = "it uses a pipe";

std::string symbol_for(const ir::kernel &kernel, std::size_t number) {
  std::string symbol = "kernel" + std::to_string(number) + "_";
  for (const char c : llvm::StringRef(kernel.name).take_front(40)) // drivers make file names of it
    symbol += llvm::isAlnum(c) ? c : '_';
  return symbol;
}

/// Whether a kernel has what some devices lack, and so would keep them from building the others of its module.
bool is_demanding(const llvm::Function &entry) {
  return llvm::any_of(llvm::instructions(entry), [](const llvm::Instruction &each) {
    const llvm::StringRef name = ir::callee_name(each);
    return each.getType()->isDoubleTy() || (name.contains("__spirv_Atomic") && name.ends_with("m")) ||
           (name.contains("__spirv_Atomic") && each.getType()->isIntegerTy(64)) ||
           llvm::any_of(each.operand_values(), [](const llvm::Value *it) { return it->getType()->isDoubleTy(); });
  });
}

class image_builder {
public:
  explicit image_builder(llvm::Module &module) : module_(module), pool_(made.constants) {}

  void add(const ir::kernel &kernel, const guards::kernel_guards &guarded) {
    spirv_variant &variant = made.kernels.emplace_back();
    is_fall_back_.push_back(kernel.function->hasFnAttribute(guards::fall_back_attribute));
    if (ir::uses_pipes(*kernel.function))
      return refuse(variant, piped, *kernel.function);
    ir::saturate_conversions(*kernel.function);
    variant.entries = make_entries(kernel, guarded, symbol_for(kernel, made.kernels.size() - 1), passes_);
    for (const spirv_entry &each : variant.entries)
      lower_before_spaces(variant, *module_.getFunction(each.symbol), kernel.closure_size);
  }

  /// A driver builds a module as a whole. So what it seldom needs, or may be unable to build, is kept apart.
  void finish() {
    erase_library(module_);
    passes_.run(module_, "globaldce");
    spaces::lower_to_tags(module_, {numbers.global, numbers.local, numbers.global, numbers.own});
    llvm::MapVector<unsigned, std::vector<const llvm::Function *>> groups;
    for (auto [index, variant] : llvm::enumerate(made.kernels)) {
      for (auto [is_serial, each] : llvm::enumerate(variant.entries)) {
        llvm::Function *entry = module_.getFunction(each.symbol);
        if (entry == nullptr || !lower_after_spaces(variant, *entry))
          continue;
        const unsigned kind = 8 * is_fall_back_[index] + 4 * variant.entries.front().has_rounds +
                              (is_serial != 0         ? 2
                               : is_demanding(*entry) ? 1
                                                      : 0);
        groups[kind].push_back(entry);
        each.module = groups.find(kind) - groups.begin();
      }
    }
    for (const auto &[kind, entries] : groups)
      keep_copy(made.modules.emplace_back(write_module(entries)), ".spv");
  }

  spirv_image made;

private:
  static void refuse(spirv_variant &variant, llvm::StringRef why, llvm::Function &function) {
    variant.refusal = why;
    function.eraseFromParent();
  }

  void lower_before_spaces(spirv_variant &variant, llvm::Function &entry, std::uint32_t closure_size) {
    lower_system_calls(entry);
    expand_atomics(entry);
    passes_.run(entry, "sroa<modify-cfg>,expand-reductions,scalarizer<load-store>");
    widen_halves(entry);
    expand_wide_integers(entry);
    lower_maths(entry);
    inline_library(entry);
    passes_.run(entry, tidy);
    ptx::remove_closure_copies(entry);
    if (closure_size > abi::max_closure_by_value)
      entry.removeParamAttr(abi::spirv_parameter::closure, llvm::Attribute::ByVal);
    expand_intrinsics(entry);
    pool_.move_from(entry);
    if (llvm::any_of(llvm::instructions(entry), [](const llvm::Instruction &each) {
          return each.getType()->isVectorTy() && each.getType()->isPtrOrPtrVectorTy();
        }))
      refuse(variant, "SPIR-V cannot have a vector of pointers", entry);
  }

  bool lower_after_spaces(spirv_variant &variant, llvm::Function &entry) {
    lower_atomics(entry);
    expand_transfers(entry);
    passes_.run(entry, "lower-switch,fix-irreducible,unreachableblockelim");
    if (!split_values(entry, splitting::all)) {
      refuse(variant, "SPIR-V cannot have this operation on a vector or on an unusual integer", entry);
      return false;
    }
    passes_.run(entry, "instsimplify,adce");
    make_plain(entry);
    std::string obstacle = first_obstacle(entry);
    if (llvm::raw_string_ostream out(obstacle); obstacle.empty() && !llvm::verifyFunction(entry, &out))
      return true;
    refuse(variant, obstacle, entry);
    return false;
  }

  llvm::Module &module_;
  constant_pool pool_;
  ir::pass_runner passes_;
  std::vector<bool> is_fall_back_;
};

} // namespace

llvm::Expected<spirv_image> build_for_spirv(ir::program &program, llvm::ArrayRef<guards::kernel_guards> guarded,
                                            const spirv_options &options) {
  llvm::StripDebugInfo(*program.module); // kernels are debugged on the CPU
  if (llvm::Error error = link_library(*program.module, options.library))
    return error;
  image_builder builder(*program.module);
  for (const auto [kernel, guards] :
       llvm::zip_first(llvm::ArrayRef(program.kernels).take_front(guarded.size()), guarded))
    builder.add(kernel, guards);
  for (const guards::kernel_guards &each : guarded)
    if (each.on_cpu)
      builder.add(program.kernels[each.on_cpu->index], each);
  builder.finish();

  std::vector<report::finding> refusals;
  for (std::size_t index = 0; index < guarded.size() && options.is_required; ++index)
    if (const std::string &why = builder.made.kernels[index].refusal; !why.empty() && why != piped)
      refusals.push_back({.rule = "kernel.spirv",
                          .message = "kernel " + program.kernels[index].name + " cannot be built for OpenCL: " + why,
                          .where = program.kernels[index].where});
  if (!refusals.empty())
    return report::failure(std::move(refusals));
  return std::move(builder.made);
}

} // namespace sheath::codegen

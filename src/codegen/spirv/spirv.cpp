#include "codegen/spirv/spirv.hpp"

#include "codegen/ptx/passes.hpp"
#include "codegen/spirv/assemble.hpp"
#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"
#include "ir/pipes.hpp"

#include <sheath/abi/spirv.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

namespace sheath::codegen {
namespace {

using namespace spirv;

constexpr llvm::StringLiteral piped = "it uses a pipe";

/// LLVM's back end takes more than linear time. A build that has not asked for SPIR-V is not to wait for it.
constexpr unsigned most_unasked_instructions = 100'000;
constexpr llvm::StringLiteral too_large = "it is so large that it is built only if --targets names spirv";

std::string symbol_for(const ir::kernel &kernel, std::size_t number) {
  std::string symbol = "kernel" + std::to_string(number) + "_";
  for (const char c : llvm::StringRef(kernel.name).take_front(40)) // drivers make file names of it
    symbol += llvm::isAlnum(c) ? c : '_';
  return symbol;
}

/// Whether a kernel has what some devices lack, and so would keep them from building the others of its module.
bool is_demanding(const llvm::Function &entry) {
  return llvm::any_of(llvm::instructions(entry), [](const llvm::Instruction &each) {
    const auto *call = llvm::dyn_cast<llvm::CallInst>(&each);
    const llvm::StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
    return each.getType()->isDoubleTy() || (name.contains("__spirv_Atomic") && name.ends_with("m")) ||
           (name.contains("__spirv_Atomic") && each.getType()->isIntegerTy(64)) ||
           llvm::any_of(each.operand_values(), [](const llvm::Value *it) { return it->getType()->isDoubleTy(); });
  });
}

class image_builder {
public:
  image_builder(llvm::Module &module, const spirv_options &options)
      : module_(module), options_(options), pool_(made.constants) {}

  void add(const ir::kernel &kernel, const guards::kernel_guards &guarded) {
    spirv_variant &variant = made.kernels.emplace_back();
    is_fall_back_.push_back(kernel.function->hasFnAttribute(guards::fall_back_attribute));
    if (ir::uses_pipes(*kernel.function) || is_too_large(*kernel.function))
      return refuse(variant, is_too_large(*kernel.function) ? too_large : piped, *kernel.function);
    variant.entries = make_entries(kernel, guarded, symbol_for(kernel, made.kernels.size() - 1), passes_);
    for (const spirv_entry &each : variant.entries)
      lower_before_spaces(variant, *module_.getFunction(each.symbol), kernel.closure_size);
  }

  /// A driver builds a module as a whole. So what it seldom needs, or may be unable to build, is kept apart.
  void finish() {
    erase_library(module_);
    passes_.run(module_, "globaldce");
    spaces::lower_to_tags(module_, {numbers.global, numbers.local, numbers.global, numbers.own});
    std::map<std::array<bool, 3>, std::vector<member>> groups;
    for (auto [index, variant] : llvm::enumerate(made.kernels))
      for (auto [is_serial, each] : llvm::enumerate(variant.entries))
        if (llvm::Function *entry = module_.getFunction(each.symbol); entry && lower_after_spaces(variant, *entry))
          groups[{is_fall_back_[index], is_serial != 0, is_serial == 0 && is_demanding(*entry)}].push_back(
              {&variant, &each});
    for (const auto &[kind, members] : groups)
      assemble_together(members);
  }

  spirv_image made;

private:
  struct member {
    spirv_variant *variant;
    spirv_entry *entry;
  };

  bool is_too_large(const llvm::Function &function) const {
    return !options_.is_required && function.getInstructionCount() > most_unasked_instructions;
  }

  static void refuse(spirv_variant &variant, llvm::StringRef why, llvm::Function &function) {
    variant.refusal = why;
    function.eraseFromParent();
  }

  void lower_before_spaces(spirv_variant &variant, llvm::Function &entry, std::uint32_t closure_size) {
    lower_system_calls(entry);
    expand_atomics(entry);
    passes_.run(entry, "sroa<modify-cfg>,expand-reductions,scalarizer<load-store>");
    widen_halves(entry);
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
      refuse(variant, "SPIR-V cannot have an operation on a type that it lacks, such as a division of 128 bits", entry);
      return false;
    }
    passes_.run(entry, "instsimplify,adce");
    make_plain(entry);
    std::string obstacle = is_too_large(entry) ? too_large.str() : first_obstacle(entry);
    if (llvm::raw_string_ostream out(obstacle); obstacle.empty() && !llvm::verifyFunction(entry, &out))
      return true;
    refuse(variant, obstacle, entry);
    return false;
  }

  /// Where the back end fails, each half is tried by itself, so that only the kernel at fault is lost.
  void assemble_together(llvm::ArrayRef<member> members) {
    llvm::StringSet<> symbols;
    for (const member &each : members)
      symbols.insert(each.entry->symbol);
    llvm::ValueToValueMapTy unused;
    const std::unique_ptr<llvm::Module> part = llvm::CloneModule(
        module_, unused, [&](const llvm::GlobalValue *each) { return symbols.contains(each->getName()); });
    passes_.run(*part, "strip-dead-prototypes");
    while (!part->named_metadata_empty())
      part->named_metadata_begin()->eraseFromParent();
    retarget(*part);

    llvm::Expected<std::string> code = assemble(*part, options_.llc);
    if (code) {
      for (const member &each : members)
        each.entry->module = made.modules.size();
      made.modules.push_back(std::move(*code));
    } else if (std::string why = llvm::toString(code.takeError()); members.size() == 1) {
      members.front().variant->refusal = std::move(why);
    } else {
      assemble_together(members.take_front(members.size() / 2));
      assemble_together(members.drop_front(members.size() / 2));
    }
  }

  llvm::Module &module_;
  const spirv_options &options_;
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
  image_builder builder(*program.module, options);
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

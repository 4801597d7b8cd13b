// spaces-bench FILE... [-- FLAG...]: how many accesses resolve to one space, by inference and by LLVM's
// InferAddressSpaces, and how long inference takes. docs/spaces.md has the method.
#include "frontend/kernels.hpp"
#include "ir/accesses.hpp"
#include "ir/normalise.hpp"
#include "ir/passes.hpp"
#include "spaces/explain.hpp"
#include "spaces/infer/typing.hpp"
#include "spaces/questions.hpp"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/TargetSelect.h>

#include <ctime>

using namespace sheath;

namespace {

struct tally {
  std::size_t accesses = 0, resolved = 0;
};

struct figures {
  tally ours_apart, llvms_apart, ours_inlined, llvms_inlined;
  double front_end = 0, inference = 0; ///< CPU seconds
  unsigned files = 0, unread = 0, kernels = 0;
};

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::vector<report::finding> count_ours(const ir::program &program, tally &into) {
  spaces::explanation found;
  spaces::explain(program, found);
  into.accesses += found.accesses;
  into.resolved += found.resolved;
  return spaces::to_report(std::move(found)).findings;
}

bool is_resolved(const llvm::Value &address) {
  const llvm::Value *object = llvm::getUnderlyingObject(&address, 0);
  const auto *formal = llvm::dyn_cast<llvm::Argument>(object);
  return address.getType()->getPointerAddressSpace() != ir::space::generic ||
         llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(object) || (formal != nullptr && formal->hasByValAttr());
}

/// LLVM's pass is told what NVIDIA's back end tells it: that a kernel's pointers are global, and so are those that it
/// takes within a struct. Accesses to variables count as resolved, whatever it does with them.
void count_llvms(const ir::program &program, llvm::TargetMachine &machine, tally &into) {
  llvm::ValueToValueMapTy copies;
  const std::unique_ptr<llvm::Module> module = llvm::CloneModule(*program.module, copies);
  const auto mark_as_global = [](llvm::Value &pointer, llvm::BasicBlock::iterator after) {
    llvm::IRBuilder<> builder(after->getParent(), after);
    if (pointer.getType() != builder.getPtrTy())
      return;
    llvm::Value *global = builder.CreateAddrSpaceCast(&pointer, builder.getPtrTy(ir::space::global));
    pointer.replaceUsesWithIf(builder.CreateAddrSpaceCast(global, pointer.getType()),
                              [&](const llvm::Use &use) { return use.getUser() != global; });
  };
  llvm::SetVector<llvm::Function *> called;
  for (const ir::kernel &each : program.kernels) {
    auto *kernel = llvm::cast<llvm::Function>(copies[each.function]);
    called.insert(kernel);
    for (llvm::Argument &formal : kernel->args())
      if (!formal.hasByValAttr())
        mark_as_global(formal, kernel->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (llvm::Instruction &load : llvm::instructions(*kernel))
      if (llvm::isa<llvm::LoadInst>(load))
        if (const auto *from = llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(load.getOperand(0))))
          if (from->hasByValAttr())
            mark_as_global(load, std::next(load.getIterator()));
  }
  ir::pass_runner(&machine).run(*module, "function(infer-address-spaces)");
  for (llvm::Function &each : *module)
    if (!each.hasKernelCallingConv() && each.hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true))
      called.insert(&each);
  for (std::size_t next = 0; next < called.size(); ++next)
    for (llvm::Instruction &each : llvm::instructions(*called[next])) {
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&each); call != nullptr && call->getCalledFunction() != nullptr)
        called.insert(call->getCalledFunction());
      for (const ir::access &made : ir::accesses_of(each)) {
        into.accesses += made.bytes != nullptr ? 1 : 0;
        into.resolved += made.bytes != nullptr && is_resolved(**made.address) ? 1 : 0;
      }
    }
}

llvm::Error measure(const frontend::source &input, llvm::TargetMachine &machine, figures &into) {
  const double start = cpu_seconds();
  llvm::Expected<ir::program> program = frontend::compile_functions(input);
  if (!program)
    return program.takeError();
  into.front_end += cpu_seconds() - start;
  report::render_text(count_ours(*program, into.ours_apart), llvm::errs());
  count_llvms(*program, machine, into.llvms_apart);

  ir::forget_kept(*program->module);
  if (llvm::Error error = spaces::specialise(*program))
    return error;
  const double before = cpu_seconds();
  for (const ir::kernel &each : program->kernels)
    spaces::inference().of_kernel(*each.function);
  into.inference += cpu_seconds() - before;
  count_ours(*program, into.ours_inlined);
  count_llvms(*program, machine, into.llvms_inlined);
  into.kernels += program->kernels.size();
  return llvm::Error::success();
}

void print(const char *name, const tally &counted) {
  llvm::outs() << llvm::format("%-24s %8zu of %8zu  %6.2f%%\n", name, counted.resolved, counted.accesses,
                               100.0 * counted.resolved / std::max<std::size_t>(counted.accesses, 1));
}

} // namespace

int main(int argc, const char **argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const llvm::ArrayRef files = llvm::ArrayRef(words).take_until([](llvm::StringRef word) { return word == "--"; });
  auto sources =
      frontend::sources_from_files(files, llvm::ArrayRef(words).drop_front(std::min(words.size(), files.size() + 1)));
  if (!sources) {
    report::render_text(report::findings_of(sources.takeError()), llvm::errs());
    return 2;
  }
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  const llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string problem;
  const std::unique_ptr<llvm::TargetMachine> machine(
      llvm::TargetRegistry::lookupTarget(triple, problem)->createTargetMachine(triple, "sm_90", "", {}, std::nullopt));

  figures all;
  for (const frontend::source &each : *sources)
    if (llvm::Error error = measure(each, *machine, all)) {
      report::render_text(report::findings_of(std::move(error)).front(), llvm::errs());
      ++all.unread;
    } else {
      ++all.files;
    }
  llvm::outs() << all.files << " files, " << all.kernels << " kernels; " << all.unread << " files not read\n";
  print("ours, before inlining", all.ours_apart);
  print("LLVM's, before inlining", all.llvms_apart);
  print("ours, inlined", all.ours_inlined);
  print("LLVM's, inlined", all.llvms_inlined);
  llvm::outs() << llvm::format("inference %.4f s, front end %.4f s\n", all.inference, all.front_end);
}

// Floating-point arithmetic is as IEEE 754 says, and maths functions have their stated accuracy.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

/// What the front end makes of `--use_fast_math`.
constexpr llvm::StringRef nvcc_fast_math = "-fgpu-flush-denormals-to-zero";

constexpr llvm::StringRef relaxing_flags[] = {"-ffast-math",
                                              "-Ofast",
                                              "-funsafe-math-optimizations",
                                              "-ffinite-math-only",
                                              "-fassociative-math",
                                              "-freciprocal-math",
                                              "-fapprox-func",
                                              "-fno-signed-zeros",
                                              "-fno-honor-nans",
                                              "-fno-honor-infinities",
                                              "-ffp-model=fast",
                                              "-ffp-model=aggressive",
                                              "-cl-fast-relaxed-math",
                                              "-cl-unsafe-math-optimizations",
                                              "-cl-finite-math-only",
                                              "-fgpu-approx-transcendentals",
                                              nvcc_fast_math};

bool is_approximate(const clang::Stmt &node) {
  const clang::FunctionDecl *callee = callee_of(node);
  if (!name_in("sycl", callee).empty()) {
    const auto *written = llvm::dyn_cast<clang::CallExpr>(&node);
    const auto *name =
        written == nullptr ? nullptr : llvm::dyn_cast<clang::DeclRefExpr>(written->getCallee()->IgnoreImpCasts());
    const auto *scope =
        name == nullptr ? nullptr : llvm::dyn_cast<clang::NamespaceDecl>(name->getFoundDecl()->getDeclContext());
    return host::plain_name(scope) == "native" || host::plain_name(scope) == "half_precision" ||
           callee->getName().starts_with("fast_");
  }
  const llvm::StringRef name = global_name(callee);
  return name.starts_with("native_") || name.starts_with("half_") || name.starts_with("fast_") ||
         llvm::is_contained({"__sinf", "__cosf", "__tanf", "__sincosf", "__expf", "__exp10f", "__logf", "__log2f",
                             "__log10f", "__powf", "__tanhf", "__fdividef"},
                            name);
}

} // namespace

void check_fast_math(const subject &program, findings &out) {
  for (const frontend::source &each : program.sources)
    for (const std::string &flag : each.flags)
      if (llvm::is_contained(relaxing_flags, flag))
        out.violated({each.path}, "this file is compiled with " + (flag == nvcc_fast_math ? "--use_fast_math" : flag) +
                                      ", which lets results change; remove the flag");
  if (out.all.empty())
    program.for_each_instruction(out, [&](const llvm::Instruction &instruction, const report::location &where) {
      if (llvm::isa<llvm::FPMathOperator>(instruction) &&
          (instruction.hasAllowReassoc() || instruction.hasNoNaNs() || instruction.hasNoInfs() ||
           instruction.hasAllowReciprocal()) &&
          llvm::isa<llvm::BinaryOperator>(instruction))
        out.violated(where, "a pragma or a flag lets the compiler change the result of this operation; remove it");
    });
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>()) {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    if (is_approximate(*call.node) ||
        (!name_in("sheath", callee).empty() && code::reaches(program.code.routine_of(callee), is_approximate)))
      out.violated(call.where, "the accuracy of this function is left to the device; use the ordinary one");
  }
}

} // namespace sheath::rules

// A file with contracts is compiled twice: as it is, to find its functions, and then with marks.
#include "frontend/contract/specification.hpp"

#include "cache/archive.hpp"
#include "frontend/contract/expressions.hpp"
#include "frontend/contract/marked_files.hpp"
#include "frontend/contract/marks.hpp"
#include "frontend/contract/placement.hpp"
#include "frontend/contract/variables.hpp"
#include "frontend/device_unit.hpp"
#include "frontend/extension.hpp"
#include "frontend/toolchain.hpp"
#include "ir/location.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::frontend::contract {
namespace {

constexpr llvm::StringLiteral metadata_name = "sheath.contracts";

/// Clang's errors, at the user's places and with the user's names.
llvm::Error as_contract_errors(llvm::Error error, const marked_files &files) {
  const auto restore = [&](std::string &message, report::location &place) {
    for (std::size_t at = 0; (at = message.find(pure_prefix)) != std::string::npos;)
      message.erase(at, pure_prefix.size());
    place = files.original(place);
  };
  std::vector<report::finding> findings;
  for (report::finding &each : report::findings_of(std::move(error))) {
    if (each.rule == "input.parse")
      each.rule = syntax_rule;
    restore(each.message, each.where);
    for (report::related_place &other : each.related)
      restore(other.message, other.where);
    if (findings.empty() || findings.back().where != each.where) // a `context` is there twice
      findings.push_back(std::move(each));
  }
  return report::failure(std::move(findings));
}

const llvm::CallBase *first_mark(const llvm::Function &function, mark which) {
  for (const llvm::Instruction &each : llvm::instructions(function))
    if (mark_of(each) == which)
      return llvm::cast<llvm::CallBase>(&each);
  return nullptr;
}

bool calls_itself(const llvm::Function &function) {
  return llvm::any_of(function.users(), [&](const llvm::User *user) {
    return llvm::isa<llvm::CallBase>(user) && llvm::cast<llvm::CallBase>(user)->getFunction() == &function;
  });
}

/// Brings recursive functions and helpers through the device pass, as further kernels.
class function_keeper {
public:
  explicit function_keeper(const ir::program &plain)
      : of_kernels_(llvm::map_to_vector(plain.kernels, std::mem_fn(&ir::kernel::where))) {}

  void add_to(const device_unit &unit, std::vector<ir::kernel> &kernels, const specification &contracts) {
    kept_.clear();
    const std::vector<ir::kernel> own = kernels;
    for (llvm::Function *each : llvm::to_vector(llvm::make_pointer_range(unit.module))) {
      mark_exits(*each);
      if (const llvm::CallBase *entry = first_mark(*each, mark::enter);
          entry != nullptr && !llvm::is_contained(of_kernels_, contracts.functions[index_of(*entry)].where))
        pin_variables(*each, contracts);
      const clang::FunctionDecl *written = each->isDeclaration() ? nullptr : unit.declaration_of(*each);
      const bool is_recursive = calls_itself(*each);
      if (written == nullptr || (!is_recursive && first_mark(*each, mark::clause) == nullptr))
        continue;
      std::optional<ir::kernel> described = as_kernel(*each, *written);
      if (!described || llvm::is_contained(llvm::map_range(own, std::mem_fn(&ir::kernel::where)), described->where))
        continue;
      if (llvm::StringRef name = described->name; name.consume_front(pure_prefix))
        described->name = name.str();
      kernels.push_back(std::move(*described));
      kept_.push_back(is_recursive ? set_calls_apart(*each) : "");
    }
  }

  void take_from(ir::program &compiled, specification &into) const {
    const std::size_t first = compiled.kernels.size() - kept_.size();
    for (const auto [each, kernel] : llvm::zip(kept_, llvm::drop_begin(compiled.kernels, first))) {
      const auto claim = llvm::find_if(into.host_claims, [&](const host_claim &one) {
        return kernel.function->getName() == host_prefix.str() + std::to_string(one.key);
      });
      if (claim != into.host_claims.end())
        claim->marked = kernel;
      else if (each.empty())
        into.helpers.push_back(kernel);
      else if (llvm::Function *declaration = compiled.module->getFunction(each))
        into.definitions.push_back({declaration, kernel});
    }
    compiled.kernels.resize(first);
  }

private:
  /// Makes all calls of a function name a declaration, so that none is inlined. Returns its name.
  static std::string set_calls_apart(llvm::Function &function) {
    std::string name = function.getName().str();
    function.setName(name + ".body");
    function.replaceAllUsesWith(llvm::Function::Create(function.getFunctionType(), llvm::Function::ExternalLinkage,
                                                       name, function.getParent()));
    return name;
  }

  llvm::SmallVector<report::location> of_kernels_; ///< in the user's text
  std::vector<std::string> kept_;                  ///< the names of those declarations; empty for a helper
};

/// Keeps a copy of each kernel with its marks, and takes them out of the kernel itself.
llvm::Error separate_marks(ir::program &compiled, specification &into) {
  for (const ir::kernel &each : compiled.kernels) {
    if (first_mark(*each.function, mark::enter) == nullptr)
      continue;
    if (const llvm::Instruction *fault = find_interference(*each.function))
      return report::refusal(syntax_rule.str(),
                             "a contract or ghost code would change what '" + each.name + "' does here",
                             fault->getDebugLoc() ? ir::location_of(fault->getDebugLoc()) : each.where);
    llvm::ValueToValueMapTy copies;
    into.annotated.push_back({each.function, each});
    into.annotated.back().marked.function = llvm::CloneFunction(each.function, copies);
    remove_marks(*each.function);
  }
  return llvm::Error::success();
}

/// A contract changes the order of a lambda's captures, and may add some. Launches are read from the user's own text,
/// so each parameter gets the place that it has there. One that has none is passed nothing.
void restore_closure(ir::kernel &marked, const ir::kernel &plain) {
  std::vector<ir::parameter> left = plain.parameters;
  for (ir::parameter &each : marked.parameters) {
    const auto same = llvm::find_if(left, [&](const ir::parameter &other) { return other.name == each.name; });
    each.closure_offset = same != left.end() ? same->closure_offset : 0;
    if (same != left.end())
      left.erase(same);
    else
      each.size = 0;
  }
  marked.closure_size = plain.closure_size;
}

llvm::Expected<ir::program> compile_with_marks(source input, const marked_files &files, bool for_rules,
                                               const ir::program &plain, specification &contracts) {
  llvm::append_values(input.flags, "-include", installed("include/sheath/prelude/contracts.h"));
  function_keeper keeper(plain);
  const auto keep = [&](const device_unit &unit, std::vector<ir::kernel> &kernels) {
    keeper.add_to(unit, kernels, contracts);
  };
  llvm::Expected<ir::program> compiled = compile_extended(input, files.texts, for_rules, {.extend = keep});
  if (!compiled)
    return as_contract_errors(compiled.takeError(), files);
  for (llvm::Function &each : *compiled->module)
    unpin_variables(each, contracts);
  files.restore_places(*compiled);
  keeper.take_from(*compiled, contracts);
  if (compiled->kernels.size() != plain.kernels.size())
    return report::refusal(syntax_rule.str(), "the contracts change which kernels this file has", {input.path});
  for (const auto [marked, original] : llvm::zip(compiled->kernels, plain.kernels))
    if (input.language == ir::language::sycl)
      restore_closure(marked, original);
  if (llvm::Error error = separate_marks(*compiled, contracts))
    return error;
  llvm::LLVMContext &context = *compiled->context;
  compiled->module->getOrInsertNamedMetadata(metadata_name)
      ->addOperand(llvm::MDNode::get(context, llvm::MDString::get(context, cache::pack(contracts))));
  return compiled;
}

const ir::kernel *counterpart_of(const llvm::Function *plain, llvm::ArrayRef<counterpart> all) {
  const auto *found = llvm::find_if(all, [&](const counterpart &each) { return each.plain == plain; });
  return found == all.end() ? nullptr : &found->marked;
}

} // namespace

const ir::kernel *specification::marked(const ir::kernel &plain) const {
  return counterpart_of(plain.function, annotated);
}

const ir::kernel *specification::definition_of(const llvm::Function *callee) const {
  return counterpart_of(callee, definitions);
}

llvm::Expected<ir::program> compile(const source &input, const overlay &in_memory, bool for_rules) {
  outliner reader;
  outline found;
  const pass_extension outlining{
      [&](clang::Preprocessor &tokens) { reader.watch(tokens); },
      [&](const device_unit &unit, std::vector<ir::kernel> &kernels) { found = reader.read(unit, kernels); }};
  llvm::Expected<ir::program> plain = compile_extended(input, in_memory, for_rules, outlining);
  if (!plain || found.annotations.empty())
    return plain;
  specification contracts;
  llvm::Expected<insertions> marks = place_marks(found, input.language, contracts);
  if (!marks)
    return marks.takeError();
  return compile_with_marks(input, marked_files(found, *marks, in_memory), for_rules, *plain, contracts);
}

std::optional<specification> specification_of(const llvm::Module &module) {
  const llvm::NamedMDNode *kept = module.getNamedMetadata(metadata_name);
  if (kept == nullptr)
    return std::nullopt;
  return cache::unpacker(llvm::cast<llvm::MDString>(kept->getOperand(0)->getOperand(0))->getString(), &module)
      .next<specification>();
}

} // namespace sheath::frontend::contract

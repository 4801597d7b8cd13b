#include "spaces/explain.hpp"

#include "ir/accesses.hpp"
#include "ir/normalise.hpp"
#include "spaces/explain/names.hpp"
#include "spaces/explain/signature.hpp"
#include "spaces/questions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::spaces {
namespace {

using kernel_table = llvm::DenseMap<const llvm::Function *, const ir::kernel *>;

/// Finds the variants and the conflicts of one function, in all its instances.
class examiner {
public:
  examiner(llvm::ArrayRef<instance> instances, const kernel_table &kernels, ir::language language, explanation &into)
      : instances_(instances), kernels_(kernels), language_(language), into_(into) {}

  void examine(const llvm::Function &function) {
    // A cast may stand behind a test, which types do not follow.
    const bool asks = llvm::any_of(llvm::instructions(function), is_question);
    for (const llvm::Instruction &each : llvm::instructions(function)) {
      if (const auto *cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&each); cast != nullptr && !asks)
        examine(*cast);
      for (const ir::access &made : ir::accesses_of(each))
        if (made.bytes != nullptr)
          examine(each, made);
    }
  }

private:
  std::string in_words(unsigned spaces) const {
    std::vector<std::string> names = names_of(spaces, language_);
    const std::string last = names.back() + " memory";
    names.pop_back();
    return names.empty() ? last : llvm::join(names, ", ") + " or " + last;
  }

  static std::string quoted_name(const witness &example) {
    const llvm::Value *origin = example.variable != nullptr ? example.variable : example.site->get();
    const std::string name = name_of(*origin->stripPointerCasts());
    return name.empty() ? "" : "'" + name + "'";
  }

  /// A SYCL kernel gets its parameters in the library's code.
  report::location users_place(const llvm::Use &site) const {
    const auto &user = *llvm::cast<llvm::Instruction>(site.getUser());
    const ir::kernel *kernel = kernels_.lookup(user.getFunction());
    const report::location found = place_of(site);
    return kernel != nullptr && language_ == ir::language::sycl && found.file != kernel->where.file ? kernel->where
                                                                                                    : found;
  }

  void add_witness(report::finding &found, const witness &example, space where) const {
    if (example.site == nullptr)
      return;
    const std::string name = quoted_name(example);
    found.related.push_back({users_place(*example.site), "it gets an address in " + in_words(where) +
                                                             (name.empty() ? "" : " from " + name) + " here"});
  }

  void report_variant(const llvm::Instruction &access, const ir::access &made, const ground_type &address) {
    const std::string subject = access.isAtomic() ? "this atomic" : made.writes ? "this store" : "this load";
    report::finding found{.rule = "spaces.variant",
                          .level = report::severity::note,
                          .message = subject + " may reach " + in_words(address.spaces.spaces),
                          .where = place_of(access)};
    if (address.is_unknown) {
      found.message += ", since its pointer's origin is unknown";
    } else if (std::cmp_less(address.witnesses.size(), std::popcount(address.spaces.spaces))) {
      found.message += ", since its pointer comes from memory where the kernel may have left such addresses";
    } else {
      for (const auto &[where, example] : address.witnesses)
        add_witness(found, example, where);
    }
    into_.findings.push_back(std::move(found));
  }

  void report_store(const llvm::Instruction &access, const witness &table) {
    const std::string name = quoted_name(table);
    report::finding found{.rule = "spaces.constant-store",
                          .level = report::severity::violated,
                          .message = "this store may reach constant memory" + (name.empty() ? "" : ", " + name) +
                                     "; keep the pointer that is written through apart from the one that is read",
                          .where = place_of(access)};
    if (table.site != nullptr && place_of(*table.site).line != found.where.line)
      add_witness(found, table, constant);
    if (const report::location declared = declaration_of(*table.variable); declared.line != 0)
      found.related.push_back({declared, (name.empty() ? "the constant" : name) + " is declared here"});
    into_.findings.push_back(std::move(found));
  }

  void examine(const llvm::Instruction &access, const ir::access &made) {
    ground_type variants;
    witness table;
    for (const instance &each : instances_) {
      const ground_type address = each.ground(each.types->of(*made.address));
      if (address.spaces.is_variant())
        variants.add(address);
      table = table.exists() ? table : address.constant_table;
    }
    if (made.writes && table.exists())
      report_store(access, table);
    else if (variants.spaces.is_variant())
      report_variant(access, made, variants);
    if (instances_.front().is_called) {
      ++into_.accesses;
      into_.resolved += variants.spaces.is_variant() ? 0 : 1;
    }
  }

  void examine(const llvm::AddrSpaceCastInst &cast) {
    const unsigned wanted = spaces_of_type(*cast.getType(), *cast.getModule());
    for (const instance &each : instances_) {
      const ground_type given = each.ground(each.types->of(cast.getOperandUse(0)));
      if (!each.is_called || given.spaces.spaces == 0 || (given.spaces.spaces & wanted) != 0 || !given.is_address)
        continue;
      report::finding found{.rule = "spaces.cast",
                            .level = report::severity::violated,
                            .message = "this takes a pointer for one to " + in_words(wanted) + ", but it leads to " +
                                       in_words(given.spaces.spaces),
                            .where = place_of(cast)};
      for (const auto &[where, example] : given.witnesses)
        add_witness(found, example, where);
      return into_.findings.push_back(std::move(found));
    }
  }

  llvm::ArrayRef<instance> instances_;
  const kernel_table &kernels_;
  ir::language language_;
  explanation &into_;
};

} // namespace

void explain(const ir::program &program, explanation &into) {
  inference known;
  kernel_table kernels;
  for (const ir::kernel &each : program.kernels)
    kernels[each.function] = &each;
  for (const ir::kernel &each : program.uninstantiated)
    into.findings.push_back({.rule = "spaces.no-instance",
                             .level = report::severity::note,
                             .message = "the kernel template '" + each.name + "' has no instance, and so no spaces",
                             .where = each.where});
  for (const auto &[function, instances] : instances_of(program, known)) {
    examiner(instances, kernels, program.source_language, into).examine(*function);
    if (const ir::kernel *kernel = kernels.lookup(function)) {
      into.functions.push_back({kernel->where, kernel->name, true});
      explain_kernel(*kernel, instances.front(), program.source_language, into.functions.back());
    } else if (const llvm::StringRef name = ir::kept_name(*function); !name.empty()) {
      into.functions.push_back({place_of(*function), name.str()});
      explain_function(instances, program.source_language, into.functions.back());
    }
  }
}

} // namespace sheath::spaces

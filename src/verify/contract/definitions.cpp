#include "verify/contract/definitions.hpp"

#include "verify/contract/prover.hpp"
#include "verify/trace/layout.hpp"
#include "verify/trace/names.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {
namespace {

using written::role;

bool is_scalar(const llvm::Type *type) {
  return (type->isIntOrPtrTy() || type->isFloatingPointTy()) && bits_of(type) <= 64;
}

class definer {
public:
  explicit definer(logic &with) : with_(with), terms_(with.terms) {}

  std::vector<report::finding> findings;

  /// Callees come first, so that their lemmas are known.
  void define_callees(const llvm::Function &caller) {
    for (const llvm::Instruction &each : llvm::instructions(caller)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&each);
      const llvm::Function *name = call != nullptr ? call->getCalledFunction() : nullptr;
      const ir::kernel *source = with_.contracts.definition_of(name);
      if (source == nullptr || source->function == &caller)
        continue;
      if (open_.contains(name))
        refuse(*source, "it is recursive through another function");
      else if (!with_.definitions.contains(name))
        define(*name, *source);
    }
  }

private:
  void refuse(const ir::kernel &source, const std::string &reason) {
    findings.push_back({"verify.contract", report::severity::undecided,
                        "the pure function '" + source.name + "' cannot be used, because " + reason, source.where});
  }

  void define(const llvm::Function &name, const ir::kernel &source) {
    const llvm::Function &function = *source.function;
    const auto is_plain = [](const llvm::Argument &each) { return is_scalar(each.getType()) && !each.hasByValAttr(); };
    if (!is_scalar(function.getReturnType()) || function.getReturnType()->isPointerTy() ||
        !llvm::all_of(function.args(), is_plain))
      return refuse(source, "it must take numbers and pointers, and return a number");
    open_.insert(&name);
    define_callees(function);
    open_.erase(&name);

    definition &made = with_.definitions[&name];
    made.source = &source;
    made.bits = bits_of(function.getReturnType());
    made.function = with_.function({.name = source.name + "(...)", .range = word_range(made.bits)},
                                   {with_.definitions.size()}, {.is = sense::call, .callee = &made});
    made.parameters = {with_.now};
    for (const auto [formal, described] : llvm::zip(function.args(), source.parameters))
      made.parameters.push_back(
          with_.variable(described.name, formal.getType()->isPointerTy()
                                             ? interval{0, power_of_two(56)}
                                             : word_range(bits_of(formal.getType()),
                                                          formal.getType()->isIntegerTy() && !described.is_signed)));
    const history past =
        record(with_, source, llvm::ArrayRef(made.parameters).drop_front(), {.of = recording::subject::pure_function});
    if (past.run.gap || !past.result.exists() || !past.run.facts.empty())
      return refuse(source, (past.run.gap ? past.run.gap->what : "what it does") + " is not modelled");
    if (with_.depends_on_item(past.result))
      return refuse(source, "it depends on the work-item; pass its ids, and local memory, as arguments");
    if (!take_body(made, past))
      return refuse(source, "its recursion is not proved to end; give it a 'decreases' or a 'requires'");
    find_shape(made);
    prove_lemma(made, past);
  }

  term conjunction_of(const history &past, role is) {
    term_list formulas;
    for (const claim &each : past.claims)
      if (with_.contracts.clauses[each.clause].is == is)
        formulas.push_back(each.formula);
    return conjoin(terms_, formulas);
  }

  /// Words are bounded, so any function of the parameters that each call lowers will do.
  bool ends(const definition &made, const history &past, term premise) {
    term_list measures;
    for (const claim &each : past.claims)
      if (with_.contracts.clauses[each.clause].is == role::measure && !with_.is_data(each.formula))
        measures.push_back(each.formula);
    for (const term each : llvm::drop_begin(made.parameters)) {
      measures.append({each, -each, modulo(each, each->range.high - each->range.low + 1)});
      for (const term other : llvm::drop_begin(made.parameters))
        if (other != each && other->range == each->range)
          measures.append({each - other, modulo(each - other, each->range.high - each->range.low + 1)});
    }
    return llvm::any_of(measures, [&](term measure) {
      return llvm::all_of(past.calls, [&](const definition::call &each) {
        const term rises = premise && each.guard && measure <= made.applied_to(each.arguments)(measure);
        return with_.launch.oracle.solve_linear(rises).is == answer::impossible;
      });
    });
  }

  /// A function that ends only under its precondition has no known value elsewhere.
  bool take_body(definition &made, const history &past) {
    term_list tests = conjuncts_of(conjunction_of(past, role::precondition));
    llvm::erase_if(tests, [](term each) { return each->is_opaque; });
    const term domain = ends(made, past, terms_.truth(true)) ? terms_.truth(true) : conjoin(terms_, tests);
    if (!ends(made, past, domain))
      return false;
    const interval range = word_range(made.bits);
    made.body =
        choice(domain, wrapped(past.result, range),
               with_.fresh({.name = made.source->name + " outside its precondition", .range = range}, made.parameters));
    for (const definition::call &each : past.calls) {
      const auto same =
          llvm::find_if(made.calls, [&](const definition::call &old) { return old.arguments == each.arguments; });
      if (same == made.calls.end())
        made.calls.push_back({each.guard && domain, each.arguments});
      else
        same->guard = same->guard || (each.guard && domain);
    }
    for (const term part : subterms(made.body)) {
      if (const region *variable = with_.launch.region_at(part))
        made.variables.push_back(variable);
      if (const definition *callee = with_.meaning_of(part).callee; callee != nullptr && callee != &made)
        llvm::append_range(made.variables, callee->variables);
    }
    return true;
  }

  void find_shape(definition &made) {
    if (made.calls.size() != 1)
      return;
    const definition::call &call = made.calls[0];
    const auto changes = llvm::filter_to_vector(llvm::seq<unsigned>(made.parameters.size()), [&](unsigned index) {
      return call.arguments[index] != made.parameters[index];
    });
    if (changes.size() != 1)
      return;
    const term step = congruent(call.arguments[changes[0]] - made.parameters[changes[0]], power_of_two(32));
    if (!step->is_constant() || magnitude(step->value) != 1)
      return;
    made.counts = {changes[0], step->value};
    for (unsigned other = 1; other < made.parameters.size() && !made.sums; ++other)
      for (const bool is_count : {false, true})
        if (other != changes[0] && made.parameters[other]->range == made.parameters[changes[0]]->range &&
            (!is_count || step->value < 0))
          try_as_sum(made, step->value < 0 ? other : changes[0], step->value < 0 ? changes[0] : other, is_count);
  }

  /// It is one if it is 0 for no indices, and each step adds what it is for that one index.
  void try_as_sum(definition &made, unsigned first, unsigned second, bool is_count) {
    const term from = made.parameters[first], to = made.parameters[second], zero = terms_.constant(0);
    const auto over = [&](term a, term b) {
      term_list arguments = made.parameters;
      arguments[first] = a;
      arguments[second] = b;
      return terms_.apply(made.function, arguments);
    };
    const history nothing;
    writers memory(with_, nothing);
    simplifier simplest(memory, {is_count ? to >= 1 : from < to});
    const term rest = terms_.apply(made.function, made.calls[0].arguments);
    const term one = is_count                ? over(wrapped(from + to - 1, from->range), zero + 1)
                     : made.counts->step < 0 ? over(to - 1, to)
                                             : over(from, from + 1);
    const term excess = simplest(modulo(made.body - rest - one, power_of_two(made.bits)));
    if (excess == zero && simplifier(memory, {})(over(from, is_count ? zero : from)) == zero)
      made.sums = {
          first, second, is_count,
          with_.function({.name = "a part of " + made.source->name, .range = word_range(made.bits)}, {made.function})};
  }

  /// By induction: each recursive call is known to meet the contract.
  void prove_lemma(definition &made, const history &past) {
    const term precondition = conjunction_of(past, role::precondition);
    const term lemma = implies(precondition, conjunction_of(past, role::postcondition));
    term_list hypotheses;
    for (const definition::call &each : made.calls)
      hypotheses.push_back(implies(each.guard, made.applied_to(each.arguments)(lemma)));
    writers memory(with_, past);
    const std::size_t known = findings.size();
    for (statement goal : past.goals) {
      goal.formula = implies(conjoin(terms_, hypotheses), goal.formula);
      if (const written::clause &source = with_.contracts.clauses[goal.clause]; prove(memory, goal))
        findings.push_back({"verify.contract", report::severity::undecided,
                            "cannot prove '" + source.text + "' of '" + made.source->name + "' by induction",
                            source.where});
    }
    if (findings.size() == known && !lemma->is_true())
      made.lemma = lemma;
  }

  logic &with_;
  term_store &terms_;
  llvm::DenseSet<const llvm::Function *> open_;
};

} // namespace

std::vector<report::finding> define_functions(logic &with, const ir::kernel &marked) {
  const llvm::SaveAndRestore exactly(with.launch.may_limit_sizes, false);
  definer functions(with);
  functions.define_callees(*marked.function);
  return std::move(functions.findings);
}

} // namespace sheath::verify::contract

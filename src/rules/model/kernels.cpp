// Each kernel under each of its launches.
#include "ir/builtins.hpp"
#include "rules/model/analyses.hpp"
#include "verify/host_claims.hpp"
#include "verify/host_launches.hpp"

#include "verify/effort.hpp"

namespace sheath::rules {
namespace {

/// Any more are covered by one launch of which nothing is known.
constexpr std::size_t most_launches = 8;

bool is_result_of(const verify::kernel_result &result, const ir::kernel &kernel) {
  return result.name == kernel.name && result.where.line == kernel.where.line &&
         result.where.column == kernel.where.column &&
         (result.where.file == kernel.where.file || llvm::sys::fs::equivalent(result.where.file, kernel.where.file));
}

/// Over a `range` the runtime picks the groups, and a kernel cannot tell which. Any choice that covers it will do.
verify::launch facts_with_geometry(const step &at, const ir::kernel &kernel) {
  using kind = verify::expression::kind;
  verify::launch facts = verify::facts_of(at, kernel);
  for (int axis = 0; axis < 3 && at.launch->group_size[0] == nullptr && !facts.items[axis]; ++axis) {
    const std::int64_t size = axis == 0 && at.launch->range_dimensions > 0 ? 256 : 1;
    const verify::expression one{.value = 1}, items{.value = size};
    const verify::expression extent =
        axis < at.launch->range_dimensions ? *facts.arguments[facts.arguments.size() - 1 - axis].value : one;
    facts.items[axis] = items;
    facts.groups[axis] = verify::expression{
        kind::maximum, 0, {one, {kind::divide, 0, {{kind::add, 0, {extent, {.value = size - 1}}}, items}}}};
  }
  return facts;
}

void examine(examined_kernel &examined, const host::program &model) {
  std::vector<verify::launch> done;
  const auto index_of = [&](verify::launch facts) -> std::size_t {
    facts.where = {};
    for (verify::object &each : facts.objects)
      if (!each.name.starts_with('&'))
        each.name.clear();
    if (done.size() >= most_launches && !llvm::is_contained(done, facts))
      facts = {};
    if (!llvm::is_contained(done, facts)) {
      done.push_back(facts);
      examined.conducts.push_back(verify::examine(*examined.kernel, facts));
      for (report::finding &each : examined.conducts.back().findings)
        each.level = done.size() > most_launches ? report::severity::undecided : each.level;
    }
    return llvm::find(done, facts) - done.begin();
  };
  const host::kernel_launches launches = host::launches_of(model, *examined.kernel);
  for (const step *each : launches.steps)
    examined.conduct_of[each] = index_of(facts_with_geometry(*each, *examined.kernel));
  examined.has_other_launches = launches.has_others;
  if (launches.has_unseen)
    index_of(verify::unseen_launch(*examined.kernel));
  else if (launches.has_others || launches.steps.empty())
    index_of({});
}

std::uint64_t static_local_bytes(const ir::kernel &kernel) {
  llvm::SetVector<const llvm::Value *> used;
  for (const llvm::Instruction &each : llvm::instructions(*kernel.function))
    used.insert_range(llvm::make_filter_range(each.operand_values(), llvm::IsaPred<llvm::Constant>));
  std::uint64_t bytes = 0;
  for (std::size_t index = 0; index < used.size(); ++index) {
    const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(used[index]);
    if (const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(used[index]))
      used.insert_range(expression->operand_values());
    else if (variable != nullptr && variable->getAddressSpace() == ir::space::local &&
             !ir::is_dynamic_shared(*variable))
      bytes += kernel.function->getDataLayout().getTypeAllocSize(variable->getValueType());
  }
  return bytes;
}

std::uint64_t private_bytes(const ir::kernel &kernel) {
  std::uint64_t bytes = 0;
  for (const llvm::Instruction &each : llvm::instructions(*kernel.function))
    if (const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&each))
      bytes += variable->getAllocationSize(kernel.function->getDataLayout()).value_or(llvm::TypeSize::getZero());
  return bytes;
}

std::optional<std::uint64_t> worse(std::optional<std::uint64_t> one, std::optional<std::uint64_t> other) {
  return one && other ? std::max(one, other) : std::nullopt;
}

std::optional<std::uint64_t> most_local_bytes(const subject &program, const examined_kernel &examined) {
  std::optional<std::uint64_t> most = static_local_bytes(*examined.kernel);
  const auto is_local = [](const ir::parameter &each) { return each.kind == abi::argument_kind::local; };
  if (examined.conduct_of.empty() && llvm::any_of(examined.kernel->parameters, is_local))
    return std::nullopt;
  for (const step *launch : llvm::make_first_range(examined.conduct_of)) {
    verify::host_claims claims({local_bytes_of(program, *launch, *examined.kernel)},
                               program.ways.to(*launch).conditions, *launch);
    most = worse(most, claims.upper_bound(claims[0]));
  }
  return most;
}

} // namespace

std::vector<examined_kernel> examine_kernels(const results &found, llvm::ArrayRef<frontend::source> sources) {
  std::vector<examined_kernel> kernels;
  for (const auto &[file, input] : llvm::zip_equal(found.programs, sources)) {
    for (const ir::kernel &each : file.kernels) {
      const auto is_own = [&](const verify::kernel_result &result) { return is_result_of(result, each); };
      kernels.push_back({&each, &*llvm::find_if(found.proofs.kernels, is_own)});
      if (input.language == ir::language::sycl && !llvm::is_contained(input.flags, "-fno-guards"))
        kernels.back().guards = verify::summarise_guards(each);
    }
  }
  const std::vector<examined_kernel> unexamined = kernels;
  verify::share_effort(kernels.size(),
                       [&](std::size_t index) { examine(kernels[index] = unexamined[index], found.host.model); });
  return kernels;
}

const host::term *local_bytes_of(const subject &program, const step &launch, const ir::kernel &kernel) {
  host::term_pool &terms = *program.model.terms;
  const host::term *sum = terms.constant(static_cast<std::int64_t>(static_local_bytes(kernel)));
  const auto add = [&](const host::term *bytes) {
    sum = sum != nullptr && bytes != nullptr
              ? terms.apply(host::op::add, sum, terms.convert(bytes, host::byte_count_type))
              : nullptr;
  };
  if (launch.launch->closure == nullptr)
    add(launch.launch->shared_bytes);
  for (const host::argument &passed : launch.launch->arguments)
    for (const host::target &place : passed.address.targets)
      if (place.base->where == host::space::local)
        add(place.extent);
  return sum;
}

kernel_facts facts_of(const subject &program, const verify::kernel_result &kernel) {
  kernel_facts facts{.local_bytes = 0};
  std::map<report::location, std::optional<std::uint64_t>> loops;
  for (const examined_kernel &each : program.kernels) {
    if (each.proofs != &kernel)
      continue;
    facts.local_bytes = worse(facts.local_bytes, most_local_bytes(program, each));
    if (each.guards) {
      facts.launch_checks = each.guards->preconditions;
      facts.checked = each.guards->checked;
      facts.unguarded = each.guards->unguarded;
    }
    facts.private_bytes = std::max(facts.private_bytes, private_bytes(*each.kernel));
    for (const verify::conduct &launch : each.conducts) {
      for (const verify::loop_limit &loop : launch.loops) {
        std::optional<std::uint64_t> &rounds = loops.try_emplace(loop.where, 0).first->second;
        rounds = worse(rounds, loop.rounds);
      }
    }
  }
  for (const auto &[where, rounds] : loops)
    facts.loops.push_back({where, rounds});
  return facts;
}

} // namespace sheath::rules

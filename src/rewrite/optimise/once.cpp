// A copy whose two sides nothing changes from one run of it to the next is made only the first time.
#include "host/flow.hpp"
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/queues.hpp"
#include "rewrite/optimise/statements.hpp"

namespace sheath::rewrite::optimise {
namespace {

constexpr llvm::StringLiteral flag_suffix = "_uploaded";

/// What may be true of the copy's destination.
struct history {
  enum : unsigned { never_copied = 1, up_to_date = 2, out_of_date = 4 };
  unsigned cases = never_copied;

  bool join(const history &other) { return std::exchange(cases, cases | other.cases) != (cases | other.cases); }
};

/// Whether `bytes` is the same known place whenever the site runs.
bool is_fixed(const site &copy, host::region step::*side) {
  const host::target *first = (copy.first().*side).start.only();
  return llvm::all_of(copy.steps, [&](const step *each) {
    const host::target *place = (each->*side).start.only();
    return place != nullptr && first != nullptr && place->base == first->base && place->offset == first->offset &&
           host::constant_of(place->offset) && (each->*side).size == copy.first().to.size && !place->base->many &&
           (place->base->read_only || !place->base->exposed);
  });
}

bool changes_either_side(survey &program, const step &at, const step &copy) {
  const bool is_constant = copy.from.start.only()->base->read_only;
  return at.kind == action::reset || llvm::any_of(program.effects_of(at), [&](const host::effect &each) {
           return each.may.writes && (host::may_overlap(each.bytes, copy.to) ||
                                      (!is_constant && host::may_overlap(each.bytes, copy.from)));
         });
}

/// If the copy is only ever repeated in vain: the allocations of its destination that can follow it.
std::optional<llvm::DenseSet<const step *>> renewals_of(survey &program, const site &copy) {
  const auto is_own = [&](const step &each) { return llvm::is_contained(copy.steps, &each); };
  const host::object *destination = copy.first().to.start.only()->base;
  llvm::BitVector disturbs(program.steps().size());
  for (const step *each : program.steps())
    disturbs[each->index] = changes_either_side(program, *each, copy.first());

  llvm::DenseSet<const step *> renewals;
  unsigned seen = 0;
  host::run_flow(program.model(), {}, history{}, [&](const step &at, history &now) {
    const host::target *written = at.to.start.only();
    const bool is_on_destination = written != nullptr && written->base == destination;
    if (is_own(at)) {
      seen |= std::exchange(now.cases, history::up_to_date);
    } else if (at.kind == action::allocate && is_on_destination) {
      if (std::exchange(now.cases, history::never_copied) != history::never_copied)
        renewals.insert(&at);
    } else if (disturbs[at.index] && now.cases != history::never_copied &&
               !(at.kind == action::release && is_on_destination)) {
      now.cases = (now.cases & history::never_copied) | history::out_of_date;
    }
  });
  if ((seen & history::out_of_date) != 0 || (seen & history::up_to_date) == 0)
    return std::nullopt;
  return renewals;
}

/// Where a variable that the functions of all these sites can name is declared.
std::optional<span> common_place(const survey &program, llvm::ArrayRef<site> users) {
  const site &first = *llvm::min_element(users, [](const site &a, const site &b) { return a.where < b.where; });
  const clang::DeclContext *scope = first.function->getLexicalDeclContext()->getEnclosingNamespaceContext();
  while (llvm::isa<clang::NamespaceDecl>(scope) && llvm::cast<clang::NamespaceDecl>(scope)->isAnonymousNamespace())
    scope = scope->getParent()->getEnclosingNamespaceContext();
  const bool is_shared = llvm::all_of(
      users, [&](const site &each) { return each.where.file == first.where.file && scope->Encloses(each.function); });
  return is_shared && program.is_source(first.where.file) ? place_above(program, *first.function) : std::nullopt;
}

std::string blocking_form(const survey &program, const site &copy) {
  if (portable_callee(copy.first()).empty())
    return program.text(copy.where) + ".wait();";
  return program.text(copy.where) + "; " + *queue_expression(program, copy) + ".wait();";
}

void guard_copy(survey &program, const site &copy, changes &wanted) {
  const auto renewals = renewals_of(program, copy);
  const auto place = leading_statement(program, copy);
  if (!renewals || !place)
    return;
  std::vector<site> users = program.sites([&](const step &each) { return each.kind == action::allocate; });
  std::size_t covered = 0;
  llvm::erase_if(users, [&](const site &each) {
    const std::size_t own = llvm::count_if(each.steps, [&](const step *at) { return renewals->contains(at); });
    covered += own;
    return own == 0;
  });
  users.push_back(copy);
  const std::string reason = "this copy is made only once: nothing changes " + name_at(copy.first().to) + " or " +
                             name_at(copy.first().from) + " between its runs";
  const auto declaration = common_place(program, users);
  const auto dropped = drop_command(program, copy, reason);
  if (covered != renewals->size() || !declaration || !dropped)
    return;

  const std::string flag = program.fresh_name(name_at(copy.first().to) + flag_suffix.str());
  wanted.edits.push_back({*declaration, {"static sheath::upload_flag " + flag + ";\n\n"}, reason});
  wanted.edits.push_back(insert_before(
      program, *place, {"if (!" + flag + ") {", "  " + blocking_form(program, copy), "  " + flag + " = true;", "}"},
      reason));
  program.change(wanted, "upload-once", *dropped);
  for (const site &renewal : llvm::drop_end(users))
    wanted.edits.push_back(precede(program, renewal, flag + " = false", "new memory needs its upload again"));
}

} // namespace

bool is_first_upload(const step &at) {
  const step *guard = submission_of(at).parent;
  const auto *test = guard == nullptr ? nullptr : llvm::dyn_cast_or_null<clang::IfStmt>(guard->node);
  return test != nullptr && contains(test->getCond(), [](const clang::Stmt &each) {
           const auto *flag = llvm::dyn_cast<clang::DeclRefExpr>(&each);
           return flag != nullptr && llvm::StringRef(flag->getDecl()->getNameAsString()).contains(flag_suffix);
         });
}

void upload_once(survey &program, changes &wanted) {
  const auto is_candidate = [](const step &each) {
    return each.kind == action::copy && !each.blocking && !is_first_upload(each) &&
           (host::constant_of(each.to.size) || host::is_whole_object(each.to));
  };
  for (const site &copy : program.sites(is_candidate)) {
    if (!repeats(copy) || is_interface(copy.first().from, copy))
      continue;
    program.kernels();
    if (is_fixed(copy, &step::to) && is_fixed(copy, &step::from) &&
        copy.first().to.start.only()->base->kind == host::storage::allocation)
      guard_copy(program, copy, wanted);
  }
}

} // namespace sheath::rewrite::optimise

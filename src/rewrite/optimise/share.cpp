// Borrowed buffers that are never in use together borrow from the same storage.
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/footprint.hpp"
#include "rewrite/optimise/lifetimes.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/queues.hpp"
#include "rewrite/optimise/statements.hpp"

namespace sheath::rewrite::optimise {
namespace {

/// A loan that may begin later and end sooner than it is written: at the statements that first and last use it.
struct shorter_loan {
  statement borrow{}, hand_back{};
  statement first_use{}, last_use{};
};

struct loan {
  site borrow;
  const clang::VarDecl *storage = nullptr;
  std::int64_t bytes = 0;
  std::vector<lifetime> lives{};
  std::optional<shorter_loan> shorter{};
};

/// Whether all that `code` does with a buffer variable is to use its pointer or to capture it.
bool uses_only_pointer(const survey &program, const clang::Stmt &code, const clang::VarDecl &buffer,
                       const clang::FunctionDecl &function) {
  return !contains(&code, [&](const clang::Stmt &each) {
    const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&each);
    const clang::Stmt *user =
        name != nullptr && name->getDecl() == &buffer ? program.parent_of(each, function) : nullptr;
    const auto *member = llvm::dyn_cast_or_null<clang::MemberExpr>(user);
    return user != nullptr && !llvm::isa<clang::LambdaExpr>(user) &&
           (member == nullptr || member->getMemberDecl()->getName() != "ptr" ||
            !llvm::isa<clang::ImplicitCastExpr>(program.parent_of(*member, function)));
  });
}

/// The positions in `block` of the statements that may use the memory or name its variable.
std::set<std::size_t> uses_of(survey &program, const loan &each, const clang::CompoundStmt &block,
                              const clang::VarDecl &buffer) {
  std::set<std::size_t> uses;
  const auto names_buffer = [&](const clang::Stmt &code) {
    return llvm::isa<clang::DeclRefExpr>(code) && llvm::cast<clang::DeclRefExpr>(code).getDecl() == &buffer;
  };
  for (const auto [position, code] : llvm::enumerate(block.body()))
    if (contains(code, names_buffer))
      uses.insert(position);
  for (const step *user : program.steps())
    for (const host::effect &effect : program.effects_of(*user))
      if (llvm::any_of(each.lives, [&](const lifetime &life) { return host::may_touch(effect.bytes, *life.memory); }))
        uses.insert(position_of(program, *user, block, *each.borrow.function).value_or(block.size()));
  return uses;
}

/// What a statement does about a failure must not depend on where it stands.
bool is_movable(const statement &code) {
  return !has_early_exit(code.node) && !contains(code.node, llvm::IsaPred<clang::BreakStmt, clang::ContinueStmt>);
}

/// Device memory on the one in-order queue needs no wait between its users.
std::optional<shorter_loan> shorten(survey &program, const loan &each, llvm::ArrayRef<site> returns) {
  const clang::FunctionDecl &function = *each.borrow.function;
  const clang::VarDecl *buffer = variable_of(each.borrow.call().getArg(0));
  const site *back = llvm::find_if(returns, [&](const site &other) {
    return std::ranges::equal(each.lives, other.steps,
                              [](const lifetime &life, const step *at) { return life.releases == std::vector{at}; });
  });
  if (buffer == nullptr || !buffer->isLocalVarDecl() || buffer->isStaticLocal() ||
      buffer->getType()->isReferenceType() || back == returns.end() || back->function != &function ||
      variable_of(back->call().getArg(0)) != buffer || each.lives.front().memory->where != host::space::device ||
      !has_one_queue(program) || !each.borrow.call().getArg(1)->isIntegerConstantExpr(function.getASTContext()))
    return std::nullopt;
  const auto start = sole_statement(program, each.borrow), end = sole_statement(program, *back);
  if (!start || !end || start->block == nullptr || start->block != end->block || has_label(start->block) ||
      !is_movable(*start) || !is_movable(*end))
    return std::nullopt;

  const clang::CompoundStmt &block = *start->block;
  std::set<std::size_t> uses = uses_of(program, each, block, *buffer);
  if (*uses.begin() != start->position() || *uses.rbegin() != end->position() || uses.size() < 3)
    return std::nullopt;
  uses.erase(start->position());
  uses.erase(end->position());
  const auto is_plain = [&](std::size_t at) {
    return uses_only_pointer(program, *block.body_begin()[at], *buffer, function);
  };
  const auto first = as_statement(program, *block.body_begin()[*uses.begin()], function);
  const auto last = as_statement(program, *block.body_begin()[*uses.rbegin()], function);
  if (!first || !last || !llvm::all_of(uses, is_plain))
    return std::nullopt;
  return shorter_loan{*start, *end, *first, *last};
}

bool are_apart(const loan &one, const loan &other) {
  return llvm::none_of(one.lives, [&](const lifetime &life) {
    return llvm::any_of(other.lives, [&](const lifetime &rival) { return life.overlaps(rival); });
  });
}

bool can_be_apart(const loan &one, const loan &other) {
  if (!one.shorter || !other.shorter || one.shorter->borrow.block != other.shorter->borrow.block)
    return are_apart(one, other);
  return one.shorter->last_use.position() < other.shorter->first_use.position() ||
         other.shorter->last_use.position() < one.shorter->first_use.position();
}

/// A guard knows only the size of the storage, so a buffer in larger storage must not need one.
bool needs_no_guard(survey &program, const loan &each) {
  return llvm::all_of(program.steps(), [&](const step *user) {
    const auto is_on_buffer = [&](const host::effect &effect) {
      return llvm::any_of(each.lives,
                          [&](const lifetime &life) { return host::may_touch(effect.bytes, *life.memory); });
    };
    return !host::is_command(*user) || llvm::none_of(program.effects_of(*user), is_on_buffer) ||
           footprint_of(program, *user);
  });
}

/// The loans of a constant size whose storage is their own, and has a single slot that is filled before `main`.
std::vector<loan> loans_in(survey &program) {
  const std::vector<site> returns =
      program.sites([](const step &each) { return portable_callee(each) == "hand_back"; });
  std::vector<loan> loans;
  for (site &each : program.sites(
           [&](const step &at) { return portable_callee(at).starts_with("borrow_") && lifetime_of(program, at); })) {
    const clang::VarDecl *storage = variable_of(each.call().getArg(2));
    const auto slots = slots_for(program, each.steps);
    const auto bytes = host::constant_of(each.first().to.size);
    if (storage == nullptr || storage->getType()->isArrayType() || program.count_of(storage->getName()) != 2 ||
        slots.size() != 1 || bytes <= 0 || !program.is_source(each.where.file))
      continue;
    loan &made = loans.emplace_back(loan{std::move(each), storage, *bytes, slots.front()});
    made.shorter = shorten(program, made, returns);
  }
  llvm::stable_sort(loans, [](const loan &a, const loan &b) { return a.bytes > b.bytes; });
  return loans;
}

bool can_join(survey &program, const loan &each, llvm::ArrayRef<const loan *> group) {
  const loan &largest = *group.front();
  return each.storage->getDeclContext() == largest.storage->getDeclContext() &&
         portable_callee(each.borrow.first()) == portable_callee(largest.borrow.first()) &&
         llvm::all_of(group, [&](const loan *other) { return can_be_apart(each, *other); }) &&
         (each.bytes == largest.bytes || needs_no_guard(program, each));
}

span declaration_of(const survey &program, const loan &each) {
  span where = *span_of(each.storage->getSourceRange(), each.borrow.context());
  where.end = program.tokens(where.file)[program.tokens(where.file).at(where.end)].end();
  return where;
}

void share(survey &program, llvm::ArrayRef<const loan *> group, changes &wanted) {
  std::vector<std::string> users;
  for (const loan *each : group)
    users.push_back(name_at(each->borrow.first().to));
  const std::string name = program.fresh_name("shared_storage");
  const std::string reason = llvm::join(users, ", ") + " share storage: each is handed back before another is borrowed";
  span earliest = declaration_of(program, *group.front());
  for (const loan *each : group)
    earliest = std::min(earliest, declaration_of(program, *each));
  std::string declaration = program.text(declaration_of(program, *group.front()));
  declaration.replace(declaration.find(" " + group.front()->storage->getNameAsString()) + 1,
                      group.front()->storage->getName().size(), name);

  for (const loan *each : group) {
    const span own = declaration_of(program, *each);
    const span argument = *span_of(each->borrow.call().getArg(2)->getSourceRange(), each->borrow.context());
    wanted.edits.push_back({own, own == earliest ? pieces{declaration} : pieces{}, reason});
    if (llvm::all_of(group, [&](const loan *other) { return other == each || are_apart(*each, *other); })) {
      program.change(wanted, "share", {argument, {name}, reason});
      continue;
    }
    const shorter_loan &moved = *each->shorter;
    const std::string borrow = program.text(span{argument.file, moved.borrow.where.begin, argument.begin}) + name +
                               program.text(span{argument.file, argument.end, moved.borrow.where.end});
    program.change(wanted, "share", {moved.borrow.where, {}, reason});
    wanted.edits.push_back({moved.hand_back.where, {}, reason});
    wanted.edits.push_back(insert_before(program, moved.first_use, {borrow}, reason));
    wanted.edits.push_back(insert_after(program, moved.last_use, {program.text(moved.hand_back.where)}, reason));
  }
}

} // namespace

void share_storage(survey &program, changes &wanted) {
  const std::vector<loan> loans = loans_in(program);
  std::vector<std::vector<const loan *>> groups;
  for (const loan &each : loans) {
    const auto fits = llvm::find_if(groups, [&](const auto &group) { return can_join(program, each, group); });
    (fits == groups.end() ? groups.emplace_back() : *fits).push_back(&each);
  }
  for (const auto &group : groups)
    if (group.size() > 1)
      share(program, group, wanted);
}

} // namespace sheath::rewrite::optimise

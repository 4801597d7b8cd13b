// Where a buffer is filled from a constant table, the launches that follow read a lasting copy of the table instead.
// The filling is then often dead.
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/statements.hpp"

namespace sheath::rewrite::optimise {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

/// The array of which an expression gives the start: `a`, `&a` or `&a[0]`.
const clang::Expr *array_at(const clang::Expr *start, const clang::ASTContext &context) {
  start = bare(start);
  if (const auto *address = dyn_cast<clang::UnaryOperator>(start);
      address && address->getOpcode() == clang::UO_AddrOf) {
    start = bare(address->getSubExpr());
    if (const auto *first = dyn_cast<clang::ArraySubscriptExpr>(start);
        first != nullptr && first->getIdx()->getIntegerConstantExpr(context) == llvm::APSInt::get(0))
      start = bare(first->getBase());
  }
  return start;
}

bool is_same(const clang::Expr &one, const clang::Expr &other, const clang::ASTContext &context) {
  llvm::FoldingSetNodeID first, second;
  one.Profile(first, context, true);
  other.Profile(second, context, true);
  const auto varies = [](const clang::Stmt &each) {
    return llvm::isa<clang::ArraySubscriptExpr, clang::CallExpr>(each);
  };
  return first == second && !contains(&one, varies);
}

/// The variable, if it is a constant array of numbers whose values are written out and mean the same anywhere.
const clang::VarDecl *as_table(const clang::Expr *name) {
  const clang::VarDecl *table = variable_of(name);
  const auto *values = table == nullptr ? nullptr : dyn_cast_or_null<clang::InitListExpr>(table->getInit());
  const auto is_literal = [](const clang::Stmt &each) {
    return llvm::isa<clang::InitListExpr, clang::IntegerLiteral, clang::FloatingLiteral, clang::CXXBoolLiteralExpr,
                     clang::CharacterLiteral, clang::UnaryOperator, clang::BinaryOperator, clang::ParenExpr,
                     clang::ImplicitCastExpr, clang::ImplicitValueInitExpr>(each) &&
           !each.getBeginLoc().isMacroID();
  };
  if (values == nullptr || contains(values, [&](const clang::Stmt &each) { return !is_literal(each); }))
    return nullptr;
  const clang::ConstantArrayType *type = table->getASTContext().getAsConstantArrayType(table->getType());
  return type != nullptr && type->getElementType().isConstQualified() &&
                 !type->getElementType().isVolatileQualified() && type->getElementType()->isBuiltinType()
             ? table
             : nullptr;
}

/// The table, if `code` is `for (i = 0; i < N; i++) staging[i] = table[i];` over all of it, or the same with `memcpy`.
const clang::VarDecl *table_copied_by(const clang::Stmt &code, const clang::Expr &staging,
                                      const clang::ASTContext &context) {
  if (const auto *call = dyn_cast<clang::CallExpr>(&code);
      call != nullptr && call->getBuiltinCallee() == clang::Builtin::BImemcpy) {
    const clang::VarDecl *table = as_table(array_at(call->getArg(1), context));
    const auto bytes = call->getArg(2)->getIntegerConstantExpr(context);
    return table != nullptr && bytes && is_same(*array_at(call->getArg(0), context), staging, context) &&
                   *bytes == context.getTypeSizeInChars(table->getType()).getQuantity()
               ? table
               : nullptr;
  }
  const auto loop = as_counted_loop(code, context);
  const clang::Stmt *body = loop ? llvm::cast<clang::ForStmt>(code).getBody() : nullptr;
  if (const auto *block = dyn_cast_or_null<clang::CompoundStmt>(body); block != nullptr && block->size() == 1)
    body = block->body_front();
  const auto *assignment = dyn_cast_or_null<clang::BinaryOperator>(body);
  if (assignment == nullptr || assignment->getOpcode() != clang::BO_Assign)
    return nullptr;
  const auto *to = dyn_cast<clang::ArraySubscriptExpr>(assignment->getLHS()->IgnoreParens());
  const auto *from = dyn_cast<clang::ArraySubscriptExpr>(assignment->getRHS()->IgnoreParenImpCasts());
  if (to == nullptr || from == nullptr || variable_of(to->getIdx()) != loop->counter ||
      variable_of(from->getIdx()) != loop->counter || !context.hasSameUnqualifiedType(to->getType(), from->getType()) ||
      !is_same(*bare(to->getBase()), staging, context))
    return nullptr;
  const clang::VarDecl *table = as_table(from->getBase());
  return table != nullptr && context.getAsConstantArrayType(table->getType())->getSExtSize() == loop->rounds ? table
                                                                                                             : nullptr;
}

/// The table whose contents a copy sends, all of them.
const clang::VarDecl *table_sent_by(const site &copy, const statement &place) {
  const clang::Expr *written = copy.first().from.written_as;
  if (written == nullptr)
    return nullptr;
  const clang::Expr &source = *array_at(written, copy.context());
  const clang::VarDecl *table = as_table(&source);
  if (table == nullptr && place.position() > 0)
    table = table_copied_by(*place.block->body_begin()[place.position() - 1], source, copy.context());
  const auto is_whole = [&](const step *each) {
    return host::constant_of(each->to.size) == copy.context().getTypeSizeInChars(table->getType()).getQuantity();
  };
  return table != nullptr && llvm::all_of(copy.steps, is_whole) ? table : nullptr;
}

/// The initialiser of the capture that a launch's argument is.
const clang::Expr *capture_of(const step &launch, const host::argument &passed) {
  const auto *call = dyn_cast_or_null<clang::CallExpr>(launch.node);
  const auto *lambda =
      call == nullptr ? nullptr : dyn_cast<clang::LambdaExpr>(bare(call->getArg(call->getNumArgs() - 1)));
  if (lambda == nullptr)
    return nullptr;
  for (const auto [field, capture] : llvm::zip(lambda->getLambdaClass()->fields(), lambda->captures()))
    if (field->getASTContext().getFieldOffset(field) == 8 * passed.offset && lambda->isInitCapture(&capture))
      return llvm::cast<clang::VarDecl>(capture.getCapturedVar())->getInit();
  return nullptr;
}

/// Whether, in each call of their function, the launch's argument number `index` is where the copy wrote.
bool always_passes_destination(const site &launch, std::size_t index, const site &copy) {
  return std::ranges::equal(launch.steps, copy.steps, [&](const step *reader, const step *writer) {
    const host::target *read = reader->launch->arguments[index].address.only();
    return read != nullptr && read->base == writer->to.start.only()->base && host::constant_of(read->offset) == 0 &&
           host::is_within(*reader, *submission_of(*writer).parent);
  });
}

/// The captures through which launches read what the copy wrote, in the statements before the buffer can change.
std::vector<const clang::Expr *> readers_after(survey &program, const site &copy, const statement &place) {
  const auto touches_buffer = [&](const host::region &bytes) {
    return llvm::any_of(copy.steps, [&](const step *each) { return host::may_overlap(bytes, each->to); });
  };
  std::size_t end = place.position() + 1;
  while (end < place.block->size() && !has_label(place.block->body_begin()[end]))
    ++end;
  for (const step *each : program.steps())
    for (const host::effect &effect : program.effects_of(*each))
      if (effect.may.writes && touches_buffer(effect.bytes))
        if (const auto at = position_of(program, *each, *place.block, *copy.function); at > place.position())
          end = std::min(end, *at);

  std::vector<const clang::Expr *> readers;
  if (llvm::any_of(copy.steps, [](const step *each) { return each->to.start.only()->base->exposed; }))
    return readers; // a kernel may keep the address, and read through it when the buffer holds something else
  for (const site &launch : program.sites([](const step &each) { return each.kind == action::launch; })) {
    const auto at = position_of(program, launch.first(), *place.block, *copy.function);
    if (launch.function != copy.function || at <= place.position() || at >= end)
      continue;
    for (const auto [index, passed] : llvm::enumerate(launch.first().launch->arguments)) {
      const clang::Expr *capture = capture_of(launch.first(), passed);
      if (capture != nullptr && is_pure(capture) && always_passes_destination(launch, index, copy))
        readers.push_back(capture);
    }
  }
  return readers;
}

/// How a capture names a table on the device: as a pointer to its first element, or to the whole of it.
std::optional<std::string> prefix_for(const clang::Expr &capture, const clang::VarDecl &table) {
  const clang::ASTContext &context = table.getASTContext();
  const clang::QualType pointee = capture.getType()->getPointeeType();
  if (pointee.isNull() || context.getBaseElementType(pointee).hasQualifiers())
    return std::nullopt;
  if (context.hasSameUnqualifiedType(pointee, context.getBaseElementType(table.getType())))
    return "*";
  return context.hasSameType(pointee.withConst(), table.getType()) ? std::optional("") : std::nullopt;
}

bool is_on_default_queue(const step &command) {
  const host::target *queue = command.queue.only();
  return queue != nullptr && queue->base->kind == host::storage::handle && queue->base->made_by == nullptr;
}

/// Whether a step belongs to the initialiser of a global, which may come before that of the table's copy.
bool runs_before_main(const step *at) {
  while (at->parent != nullptr)
    at = at->parent;
  return at->node != nullptr;
}

void redirect_readers(survey &program, const site &copy, changes &wanted) {
  const auto place = sole_statement(program, copy);
  const clang::VarDecl *table = place && place->block != nullptr ? table_sent_by(copy, *place) : nullptr;
  const auto values = table == nullptr ? std::nullopt : span_of(table->getInit()->getSourceRange(), copy.context());
  const auto declaration = place_above(program, *copy.function);
  if (!values || !declaration)
    return;
  const std::string reason =
      "this launch reads the constant table " + table->getNameAsString() + ", which is uploaded once, before main";
  std::string host_name, device_name;
  for (const clang::Expr *capture : readers_after(program, copy, *place)) {
    const auto prefix = prefix_for(*capture, *table);
    const auto where = span_of(capture->getSourceRange(), copy.context());
    if (!prefix || !where)
      continue;
    if (host_name.empty()) {
      host_name = program.fresh_name(table->getNameAsString() + "_table");
      device_name = program.fresh_name(table->getNameAsString() + "_device");
    }
    program.change(wanted, "constant-table", {*where, {*prefix + device_name + ".ptr"}, reason});
  }
  if (host_name.empty())
    return;
  const clang::ConstantArrayType *type = copy.context().getAsConstantArrayType(table->getType());
  const std::string element =
      type->getElementType().getCanonicalType().getUnqualifiedType().getAsString(copy.context().getPrintingPolicy());
  // The priority puts the upload before the initialisers of other files, which may call this one.
  wanted.edits.push_back(
      {*declaration,
       {llvm::formatv(
            "static {0} {1}[{2}] = {3};\n"
            "[[gnu::init_priority(101)]] static const sheath::USMBuffer<{0}[{2}]> {4} = sheath::device_copy({1});\n\n",
            element, host_name, type->getZExtSize(), program.text(*values), device_name)
            .str()},
       reason});
}

} // namespace

void read_tables_in_place(survey &program, changes &wanted) {
  for (const site &copy : program.sites([](const step &each) {
         return each.kind == action::copy && host::is_whole_object(each.to) && is_on_default_queue(each) &&
                each.to.start.only()->base->where == host::space::device && !is_first_upload(each);
       }))
    if (repeats(copy) && program.is_source(copy.where.file) && !copy.function->isTemplateInstantiation() &&
        llvm::none_of(copy.steps, runs_before_main))
      redirect_readers(program, copy, wanted);
}

} // namespace sheath::rewrite::optimise

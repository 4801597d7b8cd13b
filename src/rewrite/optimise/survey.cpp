#include "rewrite/optimise/survey.hpp"

#include "rewrite/optimise/expressions.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/Threading.h>

#include <future>

namespace sheath::rewrite::optimise {

namespace {

bool reads_changed_file(const clang::ASTUnit &unit, const tree &before, const tree &now) {
  const clang::SourceManager &sources = unit.getSourceManager();
  return std::any_of(sources.fileinfo_begin(), sources.fileinfo_end(), [&](const auto &entry) {
    llvm::SmallString<256> name(entry.first.getName());
    sources.getFileManager().makeAbsolutePath(name);
    const auto old = before.files.find(absolute_path(name));
    return old != before.files.end() && old->second.text != now.files.at(old->first).text;
  });
}

std::vector<frontend::source> sources_that_launch(const tree &program, const units &parsed,
                                                  llvm::ArrayRef<const step *> steps) {
  std::vector<frontend::source> found;
  for (const auto &[input, unit] : llvm::zip_equal(program.sources, parsed)) {
    const auto is_launch_here = [context = &unit->getASTContext()](const step *each) {
      return each->launch != nullptr && each->function != nullptr && &each->function->getASTContext() == context;
    };
    if (llvm::any_of(steps, is_launch_here))
      found.push_back(input);
  }
  return found;
}

} // namespace

llvm::Expected<std::unique_ptr<survey>> survey::make(const tree &program, std::unique_ptr<survey> earlier) {
  // Where one survey has needed the kernels, the next will too, so they are compiled beside the parse.
  std::future<std::vector<ir::program>> kernels;
  if (earlier != nullptr && earlier->kernels_ && llvm::hardware_concurrency().compute_thread_count() > 1)
    kernels = std::async(std::launch::async, kernels_of, sources_that_launch(program, earlier->units_, earlier->steps_),
                         program.overlay());
  units parsed;
  for (const auto [index, input] : llvm::enumerate(program.sources)) {
    if (earlier != nullptr && !reads_changed_file(*earlier->units_[index], earlier->program_, program))
      parsed.push_back(std::move(earlier->units_[index]));
    else if (llvm::Error error = frontend::parse_quickly(input, program.overlay()).moveInto(parsed.emplace_back()))
      return error;
  }
  earlier.reset();
  auto made = std::make_unique<survey>(program, std::move(parsed));
  if (kernels.valid())
    made->compiled_ = kernels.get();
  return made;
}

survey::survey(const tree &program, units parsed)
    : program_(program), units_(std::move(parsed)), model_(host::build_model(this->parsed())) {
  host::for_each_step(model_.steps, [&](const step &each) { steps_.push_back(&each); });
  for (const auto &[path, each] : program_.files)
    for (const token &word : tokens_.try_emplace(path, each.text).first->second)
      if (word.is_word)
        ++words_[word.text];
}

llvm::SmallVector<clang::ASTUnit *> survey::parsed() const {
  return llvm::map_to_vector(units_, [](const auto &unit) { return unit.get(); });
}

bool survey::describes(const tree &program) const { return program.overlay() == program_.overlay(); }

const verify::host_permissions &survey::kernels() {
  if (kernels_)
    return *kernels_;
  if (compiled_.empty())
    compiled_ = kernels_of(sources_that_launch(program_, units_, steps_), program_.overlay());
  const host::kernel_permissions permissions = kernels_.emplace(model_, compiled_).for_effects();
  for (const step *each : steps_)
    effects_.push_back(host::effects_of(model_, *each, permissions));
  return *kernels_;
}

llvm::ArrayRef<host::effect> survey::effects_of(const step &at) {
  kernels();
  return effects_[at.index];
}

std::vector<site> survey::sites(llvm::function_ref<bool(const step &)> wanted) const {
  std::map<span, site> found;
  std::set<span> refused;
  for (const step *each : steps_) {
    const step &outer = submission_of(*each);
    const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(outer.node);
    if (each->kind < action::allocate || each->callee == nullptr || call == nullptr || outer.function == nullptr ||
        !is_users(call->getBeginLoc(), outer.function->getASTContext()))
      continue;
    const auto where = span_of(call->getSourceRange(), outer.function->getASTContext());
    if (!where || !program_.files.contains(where->file))
      continue;
    site &known = found.try_emplace(*where, site{*where, call, outer.function}).first->second;
    known.steps.push_back(each);
    // A macro may use its argument twice, in different ways.
    if (!wanted(*each) || (known.function == outer.function && known.node != call))
      refused.insert(*where);
  }
  std::vector<site> accepted;
  for (auto &[where, each] : found)
    if (!refused.contains(where) && !is_unfollowed(where))
      accepted.push_back(std::move(each));
  llvm::sort(accepted, [](const site &a, const site &b) { return a.first().index < b.first().index; });
  return accepted;
}

const clang::Stmt *survey::parent_of(const clang::Stmt &node, const clang::FunctionDecl &function) const {
  return parents_.try_emplace(&function, function.getBody()).first->second.getParent(&node);
}

bool survey::is_source(const std::string &path) const {
  return llvm::any_of(program_.sources, [&](const frontend::source &each) { return each.path == path; });
}

std::string survey::fresh_name(llvm::StringRef stem) {
  std::string base;
  for (const char each : stem)
    if (llvm::isAlpha(each) || (!base.empty() && llvm::isDigit(each)))
      base += each;
    else if (!base.empty() && !base.ends_with('_'))
      base += '_';
  std::string name = base;
  for (unsigned number = 2; !words_.try_emplace(name, 0).second; ++number)
    name = base + '_' + std::to_string(number);
  return name;
}

void survey::change(changes &wanted, llvm::StringRef rule, edit made) const {
  wanted.findings.push_back(
      {("optimise." + rule).str(), report::severity::note, made.reason, program_.locate(made.where)});
  wanted.edits.push_back(std::move(made));
}

const step &submission_of(const step &at) {
  const step *outer = &at;
  while (at.submit != nullptr && outer->node != at.submit && outer->parent != nullptr)
    outer = outer->parent;
  return *(outer->node == at.submit && at.submit != nullptr ? outer : &at);
}

llvm::StringRef portable_callee(const step &at) { return name_in("sheath", at.callee); }

bool is_on_error_path(const step &at) {
  const step *outer = at.parent;
  if (outer == nullptr || !outer->checks_error)
    return outer != nullptr && is_on_error_path(*outer);
  // A status is zero on success, and a pointer is set.
  host::term_pool terms;
  const host::term *on_success = outer->value;
  host::for_each_symbol(outer->value, [&](const host::term &each) {
    on_success = terms.substitute(on_success, &each, terms.constant(each.type == host::truth_type ? 1 : 0, each.type));
  });
  const bool is_in_first_arm = outer->otherwise.empty() || at.index < outer->otherwise.front().index;
  return host::constant_of(on_success) == (is_in_first_arm ? 0 : 1) || is_on_error_path(*outer);
}

std::string name_at(const host::region &bytes) {
  const std::string name = bytes.start.targets.empty() ? "" : host::name_of(bytes.start.targets.front());
  llvm::StringRef variable = name;
  variable.consume_back(".ptr");
  return variable.empty() ? "memory" : variable.str();
}

bool is_interface(const host::region &bytes, const site &user) {
  return llvm::any_of(bytes.start.targets, [&](const host::target &each) {
    const host::object &memory = *each.base;
    const clang::Decl *owner =
        memory.variable != nullptr ? static_cast<const clang::Decl *>(memory.variable) : memory.function;
    return !memory.read_only && memory.where != host::space::device &&
           (memory.exported || (owner != nullptr && &owner->getASTContext() != &user.context()));
  });
}

bool repeats(const site &at) { return at.steps.size() > 1 || host::loop_around(at.first()) != nullptr; }

} // namespace sheath::rewrite::optimise

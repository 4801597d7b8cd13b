#include "rewrite/fuse/writer.hpp"

#include "rewrite/fuse/subscripts.hpp"

namespace sheath::rewrite::fuse {
namespace {

constexpr llvm::StringLiteral reason =
    "these launches are fused: no byte that one writes is touched by a different work-item of another";
constexpr std::size_t widest_line = 110;

/// `wanted`, with a number after it if need be. It is added to `taken`.
std::string fresh(const std::string &wanted, std::set<std::string> &taken) {
  std::string name = wanted;
  for (unsigned number = 2; !taken.insert(name).second; ++number)
    name = llvm::StringRef(wanted).rtrim('_').str() + "_" + std::to_string(number);
  return name;
}

span trimmed(const span &text, const knowledge &known) {
  const llvm::StringRef all = known.text(text), rest = all.ltrim();
  const unsigned begin = text.begin + (all.size() - rest.size());
  return {text.file, begin, static_cast<unsigned>(begin + rest.rtrim().size())};
}

/// Writes one run as one launch.
class run_writer {
public:
  run_writer(knowledge &known, const block &code, const slot &place, std::vector<edit> &edits)
      : known_(known), code_(code), place_(place), launches_(place.launches), edits_(edits),
        margin_(indentation_at(known.program.text(place.extent.file), place.own->text.begin)) {
    for (const launch *each : launches_) {
      names_.insert(each->body_names.begin(), each->body_names.end());
      has_default_ |= each->kernel->getCaptureDefault() == clang::LCD_ByCopy;
    }
    if (launches_.front()->kernel->getCallOperator()->getNumParams() != 0)
      item_ = fresh(launches_.front()->parameter_name.empty() ? "item" : launches_.front()->parameter_name, names_);
    for (const launch *each : launches_)
      names_.insert(each->parameter_name);
  }

  pieces write(llvm::ArrayRef<intermediate> intermediates) {
    const launch &first = *launches_.front();
    for (const intermediate &each : intermediates)
      if (each.owner == &launches_)
        make_private(each);
    for (const launch *each : launches_)
      add_captures(*each);

    const span &extent = place_.extent;
    const bool follows_gap = known_.text(extent).ltrim(" \t\r").starts_with("\n");
    llvm::append_values(out_, (follows_gap ? "\n" : "") + margin_, first.queue);
    const bool needs_group = open_group();
    const std::string name = known_.program.fresh_name((first.name.empty() ? kernel_stem() : first.name) + "_fused");
    out_.emplace_back(first.method + "<class " + name + ">(");
    if (first.method == "parallel_for")
      llvm::append_values(out_, line(4), first.geometry, ",");
    write_signature();
    llvm::append_range(out_, variables_);
    for (const launch *each : launches_)
      write_body(*each);
    out_.emplace_back(line(4) + (needs_group ? "}); })" : "})") + (place_.own->waits ? ".wait();\n" : ";\n"));
    return std::move(out_);
  }

private:
  std::string line(unsigned depth) const { return "\n" + margin_ + std::string(depth, ' '); }

  std::string kernel_stem() const {
    return code_.function->getIdentifier() != nullptr ? code_.function->getName().str() : "launches";
  }

  void rename(const launch &owner, const clang::Expr &use, const std::string &name) {
    const span text = *span_of(use.getSourceRange(), *owner.context);
    if (known_.text(text) != name)
      edits_.push_back({text, {name}, reason.str()});
  }

  void make_private(const intermediate &buffer) {
    const auto [first_launch, first_capture] = buffer.captures.front();
    const std::string wanted = first_capture->variable->getNameAsString();
    const std::string name = fresh(first_capture->initialiser ? wanted : wanted + "_element", names_);
    const std::string type = element_type(*first_capture).getAsString(first_launch->context->getPrintingPolicy());
    variables_.emplace_back(line(6) + "sheath::private_element<" + type + "> " + name + ";");
    for (const auto &[owner, captured] : buffer.captures) {
      dropped_.insert(captured);
      for (const clang::DeclRefExpr *use : captured->uses)
        rename(*owner, *pointer_in(known_, *use, *owner), name);
    }
  }

  /// Init-captures that have the same initialiser become one.
  void add_captures(const launch &owner) {
    for (const capture &each : owner.captures) {
      if (dropped_.contains(&each))
        continue;
      std::string name = each.variable->getNameAsString();
      const auto same = llvm::find_if(captures_, [&](const merged_capture &other) {
        return each.initialiser ? other.initialiser && known_.read_alike(*other.initialiser, *each.initialiser)
                                : other.variable == each.variable;
      });
      if (same != captures_.end()) {
        name = same->name;
      } else {
        if (owner.accessor_for(each) != nullptr)
          name = group_name(name);
        else if (each.initialiser)
          name = fresh(name, names_);
        captures_.push_back({each.variable, name, each.initialiser});
      }
      if (owner.declares(each))
        for (const clang::DeclRefExpr *use : each.uses)
          rename(owner, *use, name);
    }
  }

  /// A name in the command group must hide nothing from the expressions that the host evaluates there.
  std::string group_name(const std::string &wanted) {
    std::set<std::string> taken = names_;
    for (const launch *each : launches_)
      taken.insert(each->host_names.begin(), each->host_names.end());
    return *names_.insert(fresh(wanted, taken)).first;
  }

  /// Returns whether the launch needs a command group.
  bool open_group() {
    std::string handler;
    for (const launch *owner : launches_) {
      for (const accessor &each : owner->accessors) {
        if (handler.empty()) {
          handler = group_name(known_.text(each.handler).str());
          out_.emplace_back("submit([&](sycl::handler &" + handler + ") {");
        }
        const auto captured = std::ranges::find(captures_, each.variable, &merged_capture::variable);
        const std::string name =
            captured != captures_.end() ? captured->name : group_name(each.variable->getNameAsString());
        const std::string &file = each.text.file;
        llvm::append_values(out_, line(4), span{file, each.text.begin, each.name.begin}, name,
                            span{file, each.name.end, each.handler.begin}, handler,
                            span{file, each.handler.end, each.text.end});
      }
    }
    if (!handler.empty())
      out_.emplace_back(line(4) + handler + ".");
    return !handler.empty();
  }

  void write_signature() {
    out_.emplace_back(line(4) + (has_default_ ? "[=" : "["));
    std::size_t column = margin_.size() + 5;
    bool is_first = !has_default_;
    for (const merged_capture &each : captures_) {
      if (has_default_ && !each.initialiser)
        continue;
      const std::size_t width = each.name.size() + (each.initialiser ? known_.text(*each.initialiser).size() + 5 : 2);
      const bool wraps = !is_first && column + width > widest_line;
      column = (wraps ? margin_.size() + 5 : column) + width;
      out_.emplace_back((std::exchange(is_first, false) ? "" : wraps ? "," + line(5) : ", ") + each.name);
      if (each.initialiser)
        llvm::append_values(out_, " = ", *each.initialiser);
    }
    out_.emplace_back("](");
    const launch &first = *launches_.front();
    span type = first.parameter;
    if (!first.parameter_name.empty())
      type.end = known_.tokens(type).back().begin;
    llvm::append_values(out_, type, (first.parameter_name.empty() && !item_.empty() ? " " : "") + item_ + ") ");
    const auto marked =
        llvm::find_if(launches_, [&](const launch *each) { return !known_.text(each->attributes).empty(); });
    if (marked != launches_.end())
      llvm::append_values(out_, (*marked)->attributes, " ");
    out_.emplace_back("{");
  }

  void write_comments(const span &within) {
    for (const token &comment : known_.program.tokens(within.file).comments())
      if (within.begin <= comment.begin && comment.end() <= within.end)
        llvm::append_values(out_, line(6), span{within.file, comment.begin, comment.end()});
  }

  /// A body that may return, or change its parameter, or that has another name for it, stays a lambda.
  bool needs_own_lambda(const launch &each) const {
    bool leaves = false;
    for_each_node(each.kernel->getBody(),
                  [&](const clang::Stmt &node) { leaves |= llvm::isa<clang::ReturnStmt, clang::LabelStmt>(node); });
    if (leaves || each.parameter_name.empty())
      return leaves;
    const clang::QualType type = each.kernel->getCallOperator()->getParamDecl(0)->getType();
    return each.parameter_name != item_ || !is_class(type, "sycl", "nd_item");
  }

  void write_body(const launch &each) {
    const span &extent = std::ranges::find(code_.slots, each.statement, &slot::statement)->extent;
    write_comments({extent.file, extent.begin, each.body.begin});
    write_comments({extent.file, each.body.end, extent.end});
    const span inside = trimmed({extent.file, each.body.begin + 1, each.body.end - 1}, known_);
    const bool has_only_calls = llvm::all_of(each.kernel->getCompoundStmtBody()->body(), llvm::IsaPred<clang::Expr>);
    if (needs_own_lambda(each))
      llvm::append_values(out_, line(6) + "[&](", each.parameter, ") ", each.body, "(" + item_ + ");");
    else
      llvm::append_values(out_, line(6), has_only_calls ? inside : each.body);
  }

  struct merged_capture {
    const clang::VarDecl *variable = nullptr;
    std::string name{};
    std::optional<span> initialiser{};
  };

  knowledge &known_;
  const block &code_;
  const slot &place_;
  const run &launches_;
  std::vector<edit> &edits_;
  const std::string margin_;
  std::set<std::string> names_; ///< that a new variable of the kernel must not have
  std::string item_;
  bool has_default_ = false;
  llvm::DenseSet<const capture *> dropped_;
  std::vector<merged_capture> captures_;
  pieces variables_, out_;
};

} // namespace

void write_block(knowledge &known, const block &code, llvm::ArrayRef<intermediate> intermediates,
                 std::vector<edit> &edits) {
  // One edit takes in every slot between launches that change places, so that it can quote from all of them.
  std::optional<edit> open;
  llvm::DenseSet<const launch *> waiting; // of their old and their new slot, one is still to come
  const auto pair_off = [&](const launch *each) {
    if (!waiting.erase(each))
      waiting.insert(each);
  };
  for (const slot &each : code.slots) {
    const bool changes = each.own != nullptr && each.launches.size() != 1;
    if (!changes && !open)
      continue;
    if (!open)
      open = {each.extent, {}, reason.str()};
    open->where.end = each.extent.end;
    if (!changes) {
      open->text.emplace_back(each.extent);
      continue;
    }
    pair_off(each.own.get());
    llvm::for_each(each.launches, pair_off);
    if (!each.launches.empty())
      llvm::append_range(open->text, run_writer(known, code, each, edits).write(intermediates));
    if (waiting.empty())
      edits.push_back(*std::exchange(open, std::nullopt));
  }
}

} // namespace sheath::rewrite::fuse

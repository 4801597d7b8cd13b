#include "frontend/contract/placement.hpp"

#include "frontend/contract/host_marker.hpp"
#include "frontend/contract/marked_files.hpp"

#include <llvm/ADT/MapVector.h>

namespace sheath::frontend::contract {
namespace {

using statements = std::vector<statement>;

/// The index of the bracket that the one at `close` matches, or 0.
std::size_t opening(words all, std::size_t close) {
  for (int depth = 0; close > 0; --close) {
    depth += int{all[close].closes()} - int{all[close].opens()};
    if (depth == 0)
      break;
  }
  return close;
}

/// The tokens from `first` to a semicolon outside brackets, or to where the block ends.
words statement_from(words all, std::size_t first) {
  std::size_t end = first;
  for (; end < all.size() && all[end] != ";" && !all[end].closes(); ++end)
    if (all[end].opens())
      end = closing(all, end);
  return all.slice(first, std::min(end + 1, all.size()) - first);
}

bool is_barrier(words code) {
  const auto names_one = [](const word &each) {
    return llvm::StringRef(each.text).contains_insensitive("sync") ||
           llvm::StringRef(each.text).contains_insensitive("barrier");
  };
  return !code.empty() && code.back() == ";" && !code[0].is_any({"if", "for", "while", "do", "return", "{"}) &&
         llvm::any_of(code, names_one);
}

class placer {
public:
  placer(const outline &program, ir::language language, specification &into)
      : program_(program), into_(into), known_{.lacks_min_and_max = language == ir::language::sycl},
        marks_(program, into, known_, wrong_), host_(program, into, marks_, wrong_, result_) {}

  llvm::Expected<insertions> place() {
    std::vector<statements> read;
    for (const annotation &each : program_.annotations) {
      if (each.is_in_directive)
        wrong_.at(each.comments.front(), "a contract cannot stand on the line of a preprocessor directive");
      for (const statement &source : read.emplace_back(read_statements(each.content, wrong_)))
        note_names(source);
    }
    for (const auto [each, sources] : llvm::zip(program_.annotations, read))
      if (!wrong_.first)
        place(each, sources);
    for (const auto &[function, contract] : contracts_)
      add_entry(*function, contract);
    if (const insertions for_host = host_.finish(); !for_host.empty())
      for (auto &[path, text] : marked_files(program_, for_host, {}).texts)
        into_.host_texts.push_back({path, text});
    if (wrong_.first)
      return report::refusal(syntax_rule.str(), wrong_.first->text, program_.locate(wrong_.first->offset));
    into_.names = std::move(known_.names);
    return std::move(result_);
  }

private:
  void note_names(const statement &source) {
    if (const word *name = source.keyword == "pure" ? name_of_pure(source) : nullptr)
      known_.pure_functions.insert(name->text);
    if (source.keyword == "given" && source.body.size() == 2 && source.body[0].is_any({"frac", "zfrac", "rational"}))
      known_.fractions.insert(source.body[1].text);
  }

  void insert(unsigned offset, const code &text) { llvm::append_range(result_[offset], text); }
  void insert_first(unsigned offset, const code &text) {
    result_[offset].insert(result_[offset].begin(), text.begin(), text.end());
  }
  void insert_after(const word &token, const code &text) { insert(token.offset + token.text.size(), text); }
  const word &previous() const { return tokens_[next_ - 1]; }
  /// Whether the next statement is the whole body of another, so that none can be put before it.
  bool lacks_braces() const { return previous().is_any({")", "else", "do"}); }

  const device_function *function_around(unsigned offset) const {
    const device_function *innermost = nullptr;
    for (const device_function &each : program_.functions)
      if (each.body < offset && offset < each.end && (innermost == nullptr || each.body > innermost->body))
        innermost = &each;
    return innermost;
  }

  void place(const annotation &at, const statements &sources) {
    tokens_ = program_.files[at.file].tokens;
    next_ = at.next_token;
    around_ = function_around(at.comments.front());
    on_host_ = around_ == nullptr ? host_.function_around(at.comments.front()) : nullptr;
    statements contract, invariants;
    for (const statement &each : sources) {
      const unsigned comment = *std::prev(llvm::upper_bound(at.comments, each.keyword.offset));
      const bool is_mapping = each.keyword.is_any({"given", "yields"}) && !each.body.empty() && each.body[0] == "{";
      if (each.keyword == "pure")
        insert(comment, marks_.pure_function(each, std::exchange(contract, {})));
      else if (!is_mapping && !each.keyword.is_any({"assert", "assume", "ghost", "loop_invariant"}))
        contract.push_back(each);
      else if (around_ == nullptr && (on_host_ == nullptr || is_mapping || each.keyword == "ghost"))
        leave_unchecked(each);
      else if (each.keyword == "loop_invariant")
        invariants.push_back(each);
      else
        is_mapping ? add_mapping(each) : add_statement(each, comment);
    }
    if (around_ != nullptr)
      contracts_[around_];
    for (const statement &each : sources)
      if (around_ != nullptr && previous().offset != around_->body)
        check_old(each);
    if (!invariants.empty())
      add_invariants(invariants);
    if (!contract.empty())
      add_contract(contract);
  }

  void leave_unchecked(const statement &source) {
    into_.unchecked.push_back({"verify.contract-unchecked", report::severity::undecided,
                               "this contract is not checked, because it belongs to no code that a kernel runs",
                               program_.locate(source.keyword.offset)});
  }

  /// `\old` takes memory back, and not variables. For a parameter that changes, a reader would expect otherwise.
  void check_old(const statement &source) {
    const words all = source.body;
    const auto changes = [&](const word &each) {
      return around_->body < each.offset && each.offset < around_->end && !(&each)[-1].is_any({"*", ".", "->"}) &&
             ((&each)[1].assigns() || (&each)[-1].is_any({"++", "--"}));
    };
    for (const auto [index, each] : llvm::enumerate(all))
      for (const word &name :
           each == "\\old" ? all.slice(index, std::min(closing(all, index + 1), all.size()) - index) : words())
        if (llvm::is_contained(around_->parameters, name.text) &&
            llvm::any_of(tokens_, [&](const word &use) { return use.text == name.text && changes(use); }))
          wrong_.at(name.offset, "the function changes '" + name.text +
                                     "', and '\\old' restores only memory; keep its first value in a ghost variable");
  }

  void add_statement(const statement &source, unsigned comment) {
    const unsigned place = source.keyword.offset;
    if (!previous().is_any({";", "{", "}", ":"}) && !lacks_braces())
      return wrong_.at(place, "'" + source.keyword.text + "' must stand between statements");
    if (on_host_ != nullptr)
      return host_.add_statement(*on_host_, source, comment, lacks_braces());
    const role is = source.keyword == "assert" ? role::assertion : role::assumption;
    const code text =
        source.keyword == "ghost" ? marks_.ghost(source) : filled("$0;", place, {marks_.clause_for(source, is, {})});
    insert(comment, lacks_braces() ? filled("if (({ $0 0; })) {} else", place, {text}) : text);
  }

  void add_mapping(const statement &source) {
    const unsigned place = source.keyword.offset;
    std::size_t start = previous() == ")" ? opening(tokens_, next_ - 1) : 0;
    if (start == 0 || !tokens_[start - 1].is_name())
      return wrong_.at(place, "'" + source.keyword.text + " {...}' must follow a call");
    --start;
    while (start > 1 && tokens_[start - 1].is_any({"::", ".", "->"}) && tokens_[start - 2].is_name())
      start -= 2;
    if (source.keyword == "given") {
      insert(tokens_[start].offset, filled("($0", place, {marks_.mapping(source)}));
      insert_after(previous(), filled(")", place));
    } else if (next_ < tokens_.size() && tokens_[next_] == ";" && starts_own_statement(start)) {
      insert_after(tokens_[next_], marks_.mapping(source));
    } else {
      wrong_.at(place, "a call with 'yields' must end a statement of a block");
    }
  }

  bool starts_own_statement(std::size_t index) const {
    while (index > 0 && !tokens_[index - 1].is_any({";", "{", "}", ")", "else", "do"}))
      --index;
    return index > 0 && tokens_[index - 1].is_any({";", "{", "}"});
  }

  /// The index of the keyword of the loop that the annotation stands before, or after the head of.
  std::optional<std::size_t> loop_keyword() const {
    std::size_t index = next_;
    while (index + 1 < tokens_.size() && tokens_[index].is_any({"[", "__attribute__", "_Pragma"}))
      index = closing(tokens_, tokens_[index] == "[" ? index : index + 1) + 1;
    if (index + 1 < tokens_.size() && tokens_[index].is_any({"for", "while", "do"}))
      return index;
    if (const std::size_t open = previous() == ")" ? opening(tokens_, next_ - 1) : 0;
        open > 0 && tokens_[open - 1].is_any({"for", "while"}))
      return open - 1;
    return std::nullopt;
  }

  /// They are evaluated first in the loop's condition.
  void add_invariants(statements invariants) {
    const unsigned place = invariants[0].keyword.offset;
    const std::optional<std::size_t> keyword = loop_keyword();
    if (!keyword)
      return wrong_.at(place, "a loop invariant must stand before 'for', 'while' or 'do'");
    if (on_host_ != nullptr)
      return host_.add_invariants(*on_host_, invariants, tokens_.drop_front(*keyword));
    llvm::copy_if(contracts_[around_], std::back_inserter(invariants),
                  [](const statement &each) { return each.keyword == "context_everywhere"; });
    code text;
    for (const statement &each : invariants)
      llvm::append_range(text, filled("$0,", place, {marks_.clause_for(each, role::loop_invariant, {})}));
    if (tokens_[*keyword] == "do")
      return insert_after(tokens_[*keyword], filled("if ($0 0) {} else", place, {text}));
    const word &before =
        tokens_[*keyword] == "while" ? tokens_[*keyword + 1] : statement_from(tokens_, *keyword + 2).back();
    if (before == ")")
      return wrong_.at(place, "a range-based loop cannot have an invariant; give it a counter");
    insert_after(before, filled(*std::next(&before) == ";" ? "$0 1" : "$0", place, {text}));
  }

  /// The function that is declared next. A SYCL kernel may be anywhere in the next statement.
  const device_function *function_ahead() const {
    const words ahead = statement_from(tokens_, next_);
    const auto blocks = find_outside(ahead, {"{"});
    const device_function *first = nullptr;
    if (ahead.empty())
      return first;
    const unsigned end = blocks.empty() ? ahead.back().offset : ahead[blocks[0]].offset;
    const auto is_ahead = [&](unsigned offset) { return ahead[0].offset <= offset && offset <= end; };
    for (const device_function &each : program_.functions)
      if ((is_ahead(each.body) || llvm::any_of(each.declarations, is_ahead)) &&
          (first == nullptr || each.body < first->body))
        first = &each;
    return first;
  }

  void add_contract(const statements &contract) {
    const statement &first = contract[0];
    if (around_ != nullptr && is_barrier(statement_from(tokens_, next_)))
      return add_barrier(contract, statement_from(tokens_, next_));
    const bool is_inside = around_ != nullptr && previous().offset == around_->body;
    const device_function *owner = is_inside ? around_ : function_ahead();
    if (const auto *measure =
            llvm::find_if(llvm::ArrayRef(contract), [](const statement &each) { return each.keyword == "decreases"; });
        measure != llvm::ArrayRef(contract).end() && owner == nullptr && around_ != nullptr)
      wrong_.at(measure->keyword.offset, "it is not proved that loops end, so 'decreases' is only for pure functions");
    else if (owner != nullptr)
      llvm::append_range(contracts_[owner], contract);
    else if (around_ != nullptr || next_ == tokens_.size())
      wrong_.at(first.keyword.offset, "'" + first.keyword.text + "' must stand before a function or a barrier");
    else if (on_host_ != nullptr ? previous().offset != on_host_->body || !host_.add_contract(on_host_, contract)
                                 : !host_.add_contract(host_.function_in(statement_from(tokens_, next_)), contract))
      leave_unchecked(first);
  }

  void add_barrier(const statements &contract, words barrier) {
    const unsigned place = contract[0].keyword.offset;
    for (const statement &each : contract)
      if (!each.keyword.is_any({"requires", "ensures", "context"}))
        wrong_.at(each.keyword.offset, "a barrier's contract has only 'requires', 'ensures' and 'context'");
    insert(barrier.front().offset,
           filled(lacks_braces() ? "{ __sheath_around_barrier(1); $0" : "__sheath_around_barrier(1); $0", place,
                  {marks_.clauses_for(contract, role::precondition, {}, true)}));
    insert_after(barrier.back(),
                 filled(lacks_braces() ? "$0 __sheath_around_barrier(0); }" : "$0 __sheath_around_barrier(0);", place,
                        {marks_.clauses_for(contract, role::postcondition, {}, true)}));
  }

  /// A clause that names a kernel's own local memory follows its declaration, but must mean what it would at the start.
  void check_unchanged_until(const device_function &function, unsigned end) {
    const words all = program_.files[function.file].tokens;
    for (const word *each =
             llvm::partition_point(all, [&](const word &token) { return token.offset <= function.body; });
         each->offset < end; ++each)
      if (each->is_any({"return", "goto"}) || (llvm::is_contained(function.parameters, each->text) &&
                                               (each[1].assigns() || each[-1].is_any({"++", "--", "&"}))))
        wrong_.at(each->offset, "the contract names local memory that is declared after this; declare that first");
  }

  void add_entry(const device_function &function, const statements &contract) {
    code late;
    for (const word &name : function.local_memory)
      if (llvm::any_of(contract, [&](const statement &each) {
            return llvm::is_contained(each.body, llvm::StringRef(name.text));
          }))
        late.push_back(name);
    const code type = filled(function.result_type, function.body);
    const auto [first, rest] =
        marks_.entry_for({function.name, function.where, false, function.takes_item, function.takes_reducer}, type,
                         contract, late, function.body);
    insert_first(function.body + 1, first);
    if (!late.empty()) {
      check_unchanged_until(function, late.back().offset);
      insert_first(late.back().offset + 1, rest);
    }
  }

  const outline &program_;
  specification &into_;
  glossary known_;
  complaint wrong_;
  marker marks_;
  insertions result_;
  host_marker host_;
  llvm::MapVector<const device_function *, statements> contracts_;

  // Of the annotation that is being placed.
  words tokens_;
  std::size_t next_ = 0;
  const device_function *around_ = nullptr;
  const host_function *on_host_ = nullptr; ///< around it, if no device function is
};

} // namespace

llvm::Expected<insertions> place_marks(const outline &program, ir::language language, specification &into) {
  return placer(program, language, into).place();
}

} // namespace sheath::frontend::contract

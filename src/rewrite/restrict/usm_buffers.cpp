// A USMBuffer, with its count of elements, in place of each pointer that holds an allocation.
#include "rewrite/restrict/contract_uses.hpp"
#include "rewrite/restrict/pointers.hpp"
#include "rewrite/restrict/statuses.hpp"

namespace sheath::rewrite::restricting {
namespace {

constexpr const char *reason = "an allocation is a USMBuffer: a typed pointer with its count of elements";
constexpr const char *check_reason = "an allocation that fails reaches the fault handler";
using use_kind = pointer_use::kind;

/// Where the declarator of the name at `name` begins.
std::size_t declarator_start(const token_list &tokens, std::size_t name) {
  std::size_t start = name;
  for (std::size_t i = name - 1;
       llvm::is_contained({"*", "&", "(", "const", "__restrict__", "__restrict"}, tokens[i].text); --i)
    start = tokens[i].is_word ? start : i;
  return start;
}

std::size_t declarator_end(const token_list &tokens, std::size_t name) {
  while (tokens[name + 1] == ")" || tokens[name + 1] == "[")
    name = tokens[name + 1] == "[" ? tokens.closing(name + 1).value_or(name + 1) : name + 1;
  return name;
}

struct new_type {
  std::string text{};
  bool is_array = false; ///< of such elements
};

class buffer_writer {
public:
  buffer_writer(const parsed_program &parsed, changes &all)
      : parsed_(parsed), known_(find_pointers(parsed)), all_(all) {}

  void run() {
    add_uses_in_contracts();
    choose();
    for (const auto &[name, use] : known_.uses)
      if (is_chosen(*use.pointers.begin()))
        rewrite_use(name, use);
    for (const auto &[key, each] : known_.pointers) {
      if (is_chosen(key))
        rewrite_pointer(key, each);
      else if (!each.allocations.empty())
        keep_raw(each.where, "'" + each.name + "' stays a raw pointer, because " + each.obstacle);
      for (const auto &[call, made] : each.allocations)
        if (made.target && !each.is_tested)
          require(call);
        else if (!is_chosen(key) && !each.is_tested)
          check_raw(call, made, each);
    }
    for (const auto &[call, where] : known_.other_allocations)
      keep_raw(where, "this allocation gets no USMBuffer, because it does not go straight to a variable or a field");
    split_declarations();
  }

private:
  bool is_chosen(const std::string &key) const {
    const auto found = known_.pointers.find(key);
    return found != known_.pointers.end() && holders_.contains(key) && found->second.obstacle.empty();
  }

  /// The pointers that hold an allocation, and those through which one that can be a buffer gets another.
  void find_holders() {
    holders_.clear();
    for (const auto &[key, each] : known_.pointers)
      if (!each.allocations.empty())
        holders_.insert(key);
    for (std::size_t before = 0; std::exchange(before, holders_.size()) != holders_.size();) {
      for (const auto &[key, each] : known_.pointers) {
        if (!is_chosen(key))
          continue;
        holders_.insert(each.partners.begin(), each.partners.end());
        for (const std::string &source : llvm::make_second_range(each.copies))
          holders_.insert(source);
      }
    }
  }

  void add_uses_in_contracts() {
    std::set<std::string> names;
    std::map<span, std::string> keys;
    for (const auto &[key, each] : known_.pointers)
      for (const pointer_declaration &declared : each.declarations) {
        names.insert(each.name);
        keys[declared.name] = key;
      }
    for (const auto &[use, meanings] : uses_in_contracts(parsed_, names))
      for (const span &each : meanings)
        if (keys.contains(each) && known_.pointers[keys[each]].declarations.begin()->is_array)
          known_.pointers[keys[each]].obstacle = "a contract names its array";
        else if (keys.contains(each))
          known_.uses[use].pointers.insert(keys[each]);
  }

  void choose() {
    for (auto &[key, each] : known_.pointers)
      if (each.is_exported && !known_.has_main)
        each.obstacle = "code outside this program may use it";
    for (bool changed = true; std::exchange(changed, false);) {
      find_holders();
      const auto all_or_none = [&](const std::set<std::string> &keys, const char *why) {
        if (llvm::all_of(keys, [&](const std::string &key) { return is_chosen(key); }))
          return;
        for (const std::string &key : keys)
          if (is_chosen(key)) {
            known_.pointers[key].obstacle = why;
            changed = true;
          }
      };
      for (const auto &[name, use] : known_.uses)
        all_or_none(use.pointers, "a macro or a template uses it and a raw pointer alike");
      for (auto &[key, each] : known_.pointers)
        for (const std::string &partner : each.partners)
          all_or_none({key, partner}, "it is swapped or assigned together with a raw pointer");
      for (auto &[key, each] : known_.pointers)
        if (is_chosen(key) && !llvm::all_of(llvm::make_second_range(each.copies),
                                            [&](const std::string &source) { return is_chosen(source); })) {
          each.obstacle = "it is also assigned a raw pointer, so its extent would not stay true";
          changed = true;
        }
    }
    for (const auto &[key, each] : known_.pointers)
      for (const auto &[name, source] : each.copies)
        if (is_chosen(key)) {
          known_.uses.at(name).how = use_kind::whole;
          keeps_arrays_.insert({key, source});
        }
    for (const auto &[name, use] : known_.uses)
      if (use.how == use_kind::value || use.pointers.size() > 1)
        keeps_arrays_.insert(use.pointers.begin(), use.pointers.end());
  }

  /// Whether a pointer to an array becomes a buffer of that array's elements.
  bool is_flattened(const std::string &key) const {
    const pointer &each = known_.pointers.at(key);
    return !each.element.empty() && !keeps_arrays_.contains(key) && each.partners.empty();
  }

  void edit_at(const span &where, pieces text) { all_.edits.push_back({where, std::move(text), reason}); }

  void keep_raw(const report::location &where, std::string message) {
    all_.findings.push_back({"restrict.raw-pointer", report::severity::note, std::move(message), where});
  }

  void require(const span &call) {
    if (parsed_.is_statement(call) && !reads_last_error_)
      all_.edits.push_back({call, {"sheath::require(", call, ")"}, check_reason});
  }

  void check_raw(const span &call, const allocation &made, const pointer &each) {
    if (made.queue && made.count && !each.pointee.empty() && each.element.empty())
      all_.edits.push_back(
          {call,
           {"sheath::" + made.kind + "_buffer<" + each.pointee + ">(", *made.count, ", ", *made.queue, ").ptr"},
           check_reason});
  }

  void rewrite_use(const span &name, const pointer_use &use) {
    const std::string &key = *use.pointers.begin();
    if (use.how == use_kind::whole)
      return;
    edit_at(name, {name, ".ptr"});
    if (!is_flattened(key) || !use.star)
      return;
    if (use.how == use_kind::size)
      edit_at(*use.star, {known_.pointers.at(key).pointee});
    else
      edit_at(*use.star, {span{use.star->file, use.star->begin + 1, use.star->end}});
  }

  void rewrite_pointer(const std::string &key, const pointer &each) {
    const bool flat = is_flattened(key);
    const std::string &type = flat ? each.element : each.pointee;
    for (const pointer_declaration &declared : each.declarations)
      declarators_[declared.first_declarator][declared.name] = {
          declared.is_deduced ? "auto" : "sheath::USMBuffer<" + type + ">", declared.is_array};
    for (const span &null : each.nulls) {
      const auto [first, last] = parsed_.tokens_of(null);
      const bool in_parentheses = parsed_.tokens(null.file)[first - 1] == "(";
      edit_at(null, {in_parentheses ? "sheath::USMBuffer<" + type + ">{}" : "{}"});
    }
    for (const auto &[call, name] : each.releases)
      edit_at(call, {"sheath::release(", name, ")"});
    for (const auto &[call, made] : each.allocations) {
      const std::string named = type.empty() ? explicit_argument(call) : type;
      pieces text = made.target ? pieces{"sheath::allocate_" + made.kind + "(", *made.target, ", "}
                                : pieces{"sheath::" + made.kind + "_buffer<" + named + ">("};
      llvm::append_range(text, count_of(made, each, flat, named));
      if (made.queue)
        llvm::append_values(text, ", ", *made.queue, each.is_tested ? ", sheath::on_failure::empty" : "");
      text.emplace_back(")");
      edit_at(call, std::move(text));
    }
  }

  /// The `T` of `malloc_device<T>(...)`, for `auto` in a template.
  std::string explicit_argument(const span &call) const {
    const llvm::StringRef text = llvm::StringRef(parsed_.program.files.at(call.file).text).slice(call.begin, call.end);
    return text.split('<').second.split('(').first.rsplit('>').first.str();
  }

  static pieces count_of(const allocation &made, const pointer &each, bool flat, const std::string &type) {
    if (made.shape)
      return {*made.shape};
    const std::uint64_t size = flat ? each.element_size : each.pointee_size;
    if (made.count && flat)
      return {"std::size_t{" + std::to_string(each.pointee_size / size) + "} * (", *made.count, ")"};
    if (made.count)
      return {*made.count};
    if (made.literal_bytes && size != 0 && *made.literal_bytes % size == 0)
      return {std::to_string(*made.literal_bytes / size)};
    return {"sheath::elements_in<" + type + ">(", made.amount, ")"};
  }

  /// A declaration of several names becomes several, since a buffer has a type of its own.
  void split_declarations() {
    for (const auto &[first_name, types] : declarators_) {
      const std::string &path = first_name.file;
      const token_list &tokens = parsed_.tokens(path);
      std::size_t next = declarator_start(tokens, tokens.at(first_name.begin));
      std::size_t start = next;
      while (start > 0 && tokens[start - 1].directive == 0 &&
             !llvm::is_contained({";", "{", "}", ":", "("}, tokens[start - 1].text))
        --start;
      const span specifiers{path, tokens[start].begin, tokens[next - 1].end()};
      std::string storage;
      for (std::size_t i = start; i < next; ++i)
        if (llvm::is_contained({"static", "extern", "inline", "thread_local", "mutable"}, tokens[i].text) ||
            tokens[i].text.starts_with("\""))
          storage += tokens[i].text.str() + " ";

      bool after_buffer = false;
      for (bool is_first = true; next < tokens.size(); is_first = false) {
        std::size_t name = next;
        while (name < tokens.size() &&
               (!tokens[name].is_word || tokens[name] == "const" || tokens[name].text.starts_with("__restrict")))
          ++name;
        const auto type = types.find({path, tokens[name].begin, tokens[name].end()});
        const unsigned from = is_first ? specifiers.begin : tokens[next - 1].begin;
        const std::string gap =
            llvm::StringRef(parsed_.program.files.at(path).text).slice(from, tokens[next].begin).contains('\n')
                ? ";\n" + indentation_at(parsed_.program.files.at(path).text, specifiers.begin)
                : "; ";
        if (type != types.end())
          edit_at({path, from, tokens[type->second.is_array ? name : declarator_end(tokens, name)].end()},
                  {(is_first ? "" : gap) + storage + (tokens[name - 1] == "const" ? "const " : "") + type->second.text +
                   " " + tokens[name].text.str()});
        else if (after_buffer)
          edit_at({path, from, tokens[next].begin}, {gap, specifiers, " "});
        after_buffer = type != types.end();

        for (next = name; next < tokens.size() && tokens[next] != ";" && !is_separator(tokens, next);)
          next = (llvm::StringRef("([{").contains(tokens[next].text) ? tokens.closing(next).value_or(next) : next) + 1;
        if (tokens[next++] != ",")
          break;
      }
    }
  }

  /// Whether a token is a comma before a declarator, and not one between template arguments.
  static bool is_separator(const token_list &tokens, std::size_t comma) {
    return tokens[comma] == "," &&
           (!tokens[comma + 1].is_word || llvm::StringRef("=,;[({").contains(tokens[comma + 2].text));
  }

  const parsed_program &parsed_;
  pointer_facts known_;
  changes &all_;
  const bool reads_last_error_ =
      llvm::any_of(llvm::make_first_range(parsed_.program.files), [&](const std::string &path) {
        return reads_last_error(parsed_.tokens(path), 0, parsed_.tokens(path).size());
      });
  std::set<std::string> holders_, keeps_arrays_;
  std::map<span, std::map<span, new_type>> declarators_; ///< the new types of the names of each declaration
};

} // namespace

void use_usm_buffers(const parsed_program &parsed, changes &all) { buffer_writer(parsed, all).run(); }

} // namespace sheath::rewrite::restricting

#include "spaces/explain/signature.hpp"

#include "spaces/explain/names.hpp"

#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::spaces {
namespace {

using enum object::kind;

/// A pointer of a signature, before its type is put into words.
struct entry {
  std::string name;
  type content;
};

void add(std::vector<entry> &entries, const std::string &name, const type &content) {
  const auto same = llvm::find_if(entries, [&](const entry &each) { return each.name == name; });
  if (same == entries.end())
    entries.push_back({name, content});
  else
    same->content.add(content);
}

/// The part of a principal type that the user can name: the words that the source declares as pointers, and the
/// integers that become or were pointers.
class scheme {
public:
  scheme(typing &types, ir::language language) : types_(types), held_(types.held), language_(language) {
    for (const object_id id : held_.ids())
      paths_.push_back(path_to(held_[id]));
    find_results();
    for (const object_id id : held_.ids())
      find_stores(id);
    for (const llvm::Argument &formal : types.function.args())
      for (const object_id id : held_.ids())
        if (root_of(id) == &formal)
          add_variable(id);
    for (const object_id id : held_.ids())
      if (llvm::isa_and_present<llvm::GlobalVariable>(root_of(id)))
        add_variable(id);
  }

  signature principal() const {
    return in_words([&](const type &content) { return words_for(content); });
  }

  signature of(const instance &call) const {
    return in_words([&](const type &content) { return words_for(call.ground(content).spaces); });
  }

private:
  const path &path_of(object_id id) const { return paths_[static_cast<unsigned>(id)]; }

  /// Whether a parameter is the address of what the source passes or returns by value.
  static bool is_hidden(const object &each) {
    const auto *formal = llvm::dyn_cast_if_present<llvm::Argument>(each.origin);
    return each.what == parameter && formal->getType()->isPointerTy() &&
           (formal->hasByValAttr() || formal->hasStructRetAttr() ||
            (spaces::path_of(*formal).written != nullptr && !spaces::path_of(*formal).is_pointer()));
  }

  path path_at(object_id id, const offsets &at) const {
    return is_hidden(held_[id]) || held_[id].what == borrowed ? path_of(id).member(at.phase) : path_of(id).pointee(at);
  }

  path path_to(const object &each) const {
    if (each.what == loaded)
      return path_at(each.sources.front().parent, each.sources.front().at);
    if (each.what == borrowed)
      return spaces::path_of(llvm::cast<llvm::GlobalVariable>(*each.origin));
    if (each.what != parameter)
      return {};
    const path whole = spaces::path_of(llvm::cast<llvm::Argument>(*each.origin));
    return is_hidden(each) ? whole : whole.member(each.sources.front().at.phase);
  }

  const llvm::Value *root_of(object_id id) const {
    while (held_[id].what == loaded)
      id = held_[id].sources.front().parent;
    return held_[id].is_callers() ? held_[id].origin : nullptr;
  }

  bool is_pointer(object_id id) const {
    const object &each = held_[id];
    return path_of(id).is_pointer() ||
           (each.what == parameter && !is_hidden(each) && each.origin->getType()->isPointerTy());
  }

  bool holds_address(const type &content) const {
    return llvm::any_of(content, [&](const target &each) {
      return held_[each.object].is_row_variable() ? each.part != role::addend && is_pointer(each.object)
                                                  : each.object >= object_id::buffer;
    });
  }

  void add_output(std::vector<entry> &entries, const path &place, const type &content) {
    if (!place.is_pointer() && !holds_address(content))
      return;
    add(entries, place.text, content);
    for (const target &each : content)
      if (each.part != role::addend)
        mentioned_.insert(each.object);
  }

  void find_results() {
    const llvm::Function &function = types_.function;
    for (const piece &each : pieces_of(*function.getReturnType(), function.getDataLayout()))
      if (each.is_word)
        add_output(results_, result_of(function).member(each.offset),
                   types_.result.slots(each.offset, each.offset + 1));
  }

  void find_stores(object_id id) {
    if (held_[id].is_callers())
      for (const field &each : held_[id].fields)
        if (each.place.bytes == word)
          add_output(stores_, path_at(id, each.place.at), each.content);
  }

  void add_variable(object_id id) {
    const object &each = held_[id];
    const bool is_followed = !each.fields.empty() || !each.loaded.empty() || !each.read_as_data.empty();
    if (!each.is_row_variable() || is_hidden(each) || !(is_pointer(id) || mentioned_.contains(id) || is_followed))
      return;
    const bool is_typed = each.what == parameter && each.origin->getType()->isPointerTy();
    const std::string name = path_of(id).as_address();
    add(parameters_, name, is_typed ? types_.of(*each.origin) : type(id));
    if (!is_typed || spaces_of_type(*each.origin->getType(), *types_.function.getParent()) == all_spaces)
      letters_[id] = numbers_.try_emplace(name, numbers_.size()).first->second;
  }

  std::vector<std::string> words_for(const row &spaces) const {
    return spaces.spaces == 0 ? std::vector<std::string>{spaces.may_be_null ? "null" : "nothing"}
                              : names_of(spaces.spaces, language_);
  }

  std::vector<std::string> words_for(const type &content) const {
    row fixed;
    std::set<unsigned> variables;
    for (const target &each : content) {
      const bool is_variable = held_[each.object].is_row_variable();
      if (each.part == role::addend)
        continue;
      if (const auto letter = letters_.find(each.object); letter != letters_.end() && each.within == all_spaces)
        variables.insert(letter->second);
      else
        fixed |= narrowed(held_[is_variable ? object_id::unknown : each.object].spaces, each,
                          each.object != object_id::foreign);
    }
    std::vector<std::string> words;
    words.reserve(variables.size());
    for (const unsigned number : variables)
      words.push_back(std::string{'\'', static_cast<char>('a' + number % 26)} +
                      (number < 26 ? "" : std::to_string(number / 26)));
    if (words.empty() || fixed.spaces != 0)
      llvm::append_range(words, words_for(fixed));
    return words;
  }

  signature in_words(llvm::function_ref<std::vector<std::string>(const type &)> words_for) const {
    const auto each_of = [&](const std::vector<entry> &entries) {
      std::vector<typed_name> named;
      named.reserve(entries.size());
      for (const entry &each : entries)
        named.push_back({each.name, words_for(each.content)});
      return named;
    };
    return {each_of(parameters_), each_of(results_), each_of(stores_)};
  }

  typing &types_;
  const memory &held_;
  ir::language language_;
  std::vector<path> paths_;
  std::set<object_id> mentioned_;
  std::map<std::string, unsigned> numbers_;
  std::map<object_id, unsigned> letters_;
  std::vector<entry> parameters_, results_, stores_;
};

void find_variants(const instance &call, ir::language language, explained_function &into) {
  for (const llvm::Instruction &each : llvm::instructions(call.types->function))
    for (const llvm::DbgVariableRecord &record : llvm::filterDbgVars(each.getDbgRecordRange())) {
      const llvm::DILocalVariable &variable = *record.getVariable();
      const llvm::Value *value = record.isDbgDeclare() || record.hasArgList() ? nullptr : record.getValue();
      if (value == nullptr || !is_word(*value->getType()) ||
          (variable.isParameter() && llvm::isa<llvm::Argument>(value)) || record.getExpression()->isComplex() ||
          variable.getFilename() != into.where.file)
        continue;
      const auto part = record.getFragment();
      const path name = path_of(variable).member(part ? static_cast<std::int64_t>(part->OffsetInBits / 8) : 0);
      if (const row found = call.ground(call.types->of(*value)).spaces; found.is_variant() && name.is_pointer())
        into.variants.insert({variable.getLine(), {name.as_address(), names_of(found.spaces, language)}});
    }
}

} // namespace

void explain_function(llvm::ArrayRef<instance> instances, ir::language language, explained_function &into) {
  const scheme named(*instances.front().types, language);
  into.principal = named.principal();
  for (const instance &each : instances) {
    find_variants(each, language, into);
    if (const signature called = named.of(each); each.is_called && called != into.principal)
      into.instances.insert(called);
  }
}

void explain_kernel(const ir::kernel &kernel, const instance &only, ir::language language, explained_function &into) {
  std::vector<typed_name> &named = into.principal.parameters;
  for (const auto [parameter, formal] : llvm::zip(kernel.parameters, kernel.function->args())) {
    const path whole = path_of(formal);
    const bool is_function = language != ir::language::sycl && whole.written != nullptr && !whole.is_pointer();
    if (parameter.kind != abi::argument_kind::value && !is_function)
      named.push_back({parameter.name, names_of(space_of(formal), language)});
    if (!formal.hasByValAttr())
      continue;
    for (std::int64_t offset = 0; offset < parameter.size; offset += word)
      if (const path part = whole.member(offset); part.is_pointer())
        if (typed_name member{part.text, names_of(global, language)}; !llvm::is_contained(named, member))
          named.push_back(std::move(member));
  }
  find_variants(only, language, into);
}

} // namespace sheath::spaces

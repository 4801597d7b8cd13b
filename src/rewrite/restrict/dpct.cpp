#include "rewrite/restrict/dpct.hpp"

#include "rewrite/portable_header.hpp"
#include "rewrite/tokens.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::restricting {
namespace {

constexpr const char *reason = "no dpct: only standard SYCL and the portable header";

/// `words` are tokens. If the last is `(`, the whole call is replaced, and `$0` in `text` is its first argument.
struct row {
  llvm::StringRef words;
  llvm::StringRef text;
  unsigned most = 9; ///< arguments
};

constexpr row plain_rows[] = {
    {"DPCT_CHECK_ERROR (", "(($*), 0)"},
    {"__DPCT_HPP__", "SHEATH_CORE_HPP"},
    {"DPCT_COMPATIBILITY_TEMP", "SHEATH_TRANSLATED_LEVEL"},
    {"__dpct_inline__", "inline"},
    {"__dpct_noinline__", "__attribute__((noinline))"},
    {"__dpct_align__ (", "__attribute__((aligned($0)))"},
    {"dpct_kernel_name", "sheath::instance"},
    {"dpct_kernel_scalar", "sheath::constant"},
    {"intel :: reqd_sub_group_size", "sycl::reqd_sub_group_size"},
};

/// What follows `dpct::`.
constexpr row library_rows[] = {
    {"get_in_order_queue (", "sheath::default_queue()"},
    {"get_default_queue (", "sheath::default_queue()"},
    {"get_out_of_order_queue (", "sheath::default_queue()"},
    {"queue_ptr", "sheath::stream"},
    {"event_ptr", "sheath::event_pointer"},
    {"destroy_event (", "delete ($0)"},
    {"device_ext &", "[[maybe_unused]] const sycl::device &"},
    {"device_info", "sheath::device_properties"},
    {"get_device_info (", "sheath::get_properties(&($0), 0)"},
    {"select_device (", "sheath::require(sheath::set_device($0))"},
    {"dev_mgr :: instance ( ) . select_device (", "sheath::require(sheath::set_device($0))"},
    {"device_count (", "1"},
    {"dev_mgr :: instance ( ) . device_count (", "1"},
    {"get_current_device_id (", "0"},
    {"dev_mgr :: instance ( ) . current_device_id (", "0"},
    {"has_capability_or_fail (", "(void)0"},
    {"err0", "int"},
    {"err1", "int"},
    {"get_error_string_dummy (", "sheath::describe(sheath::error_code($0))"},
    {"dpct_free (", "sheath::free($0)"},
    {"dpct_memcpy (", "sheath::default_queue().memcpy($0, $1, $2).wait()", 4},
    {"dim3", "sheath::shape"},
    {"constant_memory", "sheath::device_array"},
    {"global_memory", "sheath::device_array"},
    {"min", "sheath::min"},
    {"max", "sheath::max"},
    {"atomic_fetch_add (", "sheath::atomic($0).fetch_add($1)", 2},
    {"atomic_fetch_sub (", "sheath::atomic($0).fetch_sub($1)", 2},
    {"atomic_fetch_min (", "sheath::atomic($0).fetch_min($1)", 2},
    {"atomic_fetch_max (", "sheath::atomic($0).fetch_max($1)", 2},
    {"atomic_fetch_and (", "sheath::atomic($0).fetch_and($1)", 2},
    {"atomic_fetch_or (", "sheath::atomic($0).fetch_or($1)", 2},
    {"atomic_fetch_xor (", "sheath::atomic($0).fetch_xor($1)", 2},
    {"atomic_exchange (", "sheath::atomic($0).exchange($1)", 2},
    {"atomic_compare_exchange_strong (", "sheath::compare_and_swap($*)", 3},
    {"atomic_fetch_compare_inc (", "sheath::increment_below($*)", 2},
    {"atomic_fetch_compare_dec (", "sheath::decrement_below($*)", 2},
};

constexpr llvm::StringLiteral devices[] = {"get_current_device (", "get_device (",
                                           "dev_mgr :: instance ( ) . get_device (",
                                           "dev_mgr :: instance ( ) . current_device ("};

constexpr row device_members[] = {
    {"in_order_queue (", "sheath::default_queue()"},
    {"default_queue (", "sheath::default_queue()"},
    {"out_of_order_queue (", "sheath::default_queue()"},
    {"queues_wait_and_throw (", "sheath::wait_all()"},
    {"reset (", "sheath::wait_all()"},
    {"create_queue (", "sheath::new_stream()"},
    {"create_in_order_queue (", "sheath::new_stream()"},
    {"destroy_queue (", "sheath::destroy_stream($0)"},
    {"get_device_info (", "sheath::get_properties(&($0), 0)"},
};

/// Members of a device and of its properties alike.
constexpr row getters[] = {
    {"get_name ( )", "name"},
    {"get_major_version ( )", "major"},
    {"get_minor_version ( )", "minor"},
    {"get_max_compute_units ( )", "multiProcessorCount"},
    {"get_max_clock_frequency ( )", "clockRate"},
    {"get_integrated ( )", "integrated"},
    {"get_global_mem_size ( )", "totalGlobalMem"},
    {"get_local_mem_size ( )", "sharedMemPerBlock"},
    {"get_max_work_group_size ( )", "maxThreadsPerBlock"},
    {"get_max_sub_group_size ( )", "warpSize"},
    {"get_max_work_items_per_compute_unit ( )", "maxThreadsPerMultiProcessor"},
};

std::size_t length_of(llvm::StringRef words) { return words.count(' ') + 1; }

class dpct_remover {
public:
  dpct_remover(const tree &program, const std::string &path, changes &all)
      : program_(program), path_(path), tokens_(program.files.at(path).text), all_(all) {}

  void run() {
    replace_includes();
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const llvm::StringRef word = tokens_[i].text;
      if (tokens_.matches(i, "dpct :: device_ext &"))
        device_names_.insert(tokens_[i + 4].text);
      if (tokens_.matches(i, "dpct :: device_info"))
        property_names_.insert(tokens_[tokens_[i + 3] == "&" ? i + 4 : i + 3].text);

      if (tokens_.matches(i, "dpct ::") && !is_gone(i) && !replace_device(i) && !replace_view(i) &&
          !apply(library_rows, i, i + 2))
        refuse(i);
      else if (device_names_.contains(word) && tokens_[i + 1] == ".")
        replace_member(i, i + 2);
      else if (const row *getter =
                   property_names_.contains(word) && tokens_[i + 1] == "." ? find(getters, i + 2) : nullptr)
        replace(i + 2, i + 4, {getter->text.str()});
      else if (tokens_[i - 1] != "define" && tokens_[i].is_word)
        apply(plain_rows, i, i);
    }
  }

private:
  span text_of(std::size_t first, std::size_t last) const { return {path_, tokens_[first].begin, tokens_[last].end()}; }

  void replace(std::size_t first, std::size_t last, pieces text) {
    if (llvm::all_of(text, [](const piece &part) { return std::holds_alternative<std::string>(part); }))
      gone_until_ = std::max(gone_until_, last);
    all_.edits.push_back({text_of(first, last), std::move(text), reason});
  }

  bool is_gone(std::size_t index) const { return gone_until_ != 0 && index <= gone_until_; }

  void refuse(std::size_t index) {
    all_.findings.push_back({.rule = "restrict.dpct",
                             .message = "'dpct::" + tokens_[index + 2].text.str() +
                                        "' has no replacement in this form; write it in standard SYCL",
                             .where = program_.locate(text_of(index, index))});
  }

  void replace_includes() {
    for (const include_line &line : tokens_.includes())
      if (line.name.starts_with("dpct/"))
        all_.edits.push_back({{path_, line.begin, line.end},
                              line.name == "dpct/dpct.hpp"
                                  ? pieces{header_include(program_, path_) + "\n#include <iostream>"}
                                  : pieces{},
                              reason});
  }

  const row *find(llvm::ArrayRef<row> rows, std::size_t index) const {
    const auto *found = llvm::find_if(rows, [&](const row &each) { return tokens_.matches(index, each.words); });
    return found == rows.end() ? nullptr : found;
  }

  /// The `(` of an atomic's call. Its template arguments may name a type and an address space, but no stronger order.
  std::size_t skip_template_arguments(std::size_t name) const {
    std::size_t next = name + 1;
    while (next < tokens_.size() && tokens_[next] != "(" && !tokens_[next].text.starts_with("memory_"))
      ++next;
    return next;
  }

  /// Replaces from `first` on, if a row matches at `index`.
  bool apply(llvm::ArrayRef<row> rows, std::size_t first, std::size_t index) {
    const bool is_template = tokens_[index].text.starts_with("atomic_") && tokens_[index + 1] == "<";
    const auto *named =
        llvm::find_if(rows, [&](const row &each) { return tokens_[index] == each.words.split(' ').first; });
    const row *found = !is_template ? find(rows, index) : named == rows.end() ? nullptr : named;
    if (found == nullptr)
      return false;
    const std::size_t last = is_template ? skip_template_arguments(index) : index + length_of(found->words) - 1;
    if (!found->words.ends_with("(")) {
      replace(first, last, {found->text.str()});
      return true;
    }
    const std::optional<std::size_t> close = tokens_[last] == "(" ? tokens_.closing(last) : std::nullopt;
    const std::vector<token_range> arguments = close ? tokens_.split(last, *close) : std::vector<token_range>{};
    pieces text;
    for (llvm::StringRef rest = found->text; !rest.empty() && close && arguments.size() <= found->most;) {
      const auto [plain, after] = rest.split('$');
      text.emplace_back(plain.str());
      rest = after.substr(1);
      if (after.starts_with("*"))
        text.emplace_back(text_of(last + 1, *close - 1));
      else if (const std::size_t number = after.empty() ? 0 : after.front() - '0';
               !after.empty() && number >= arguments.size())
        return false;
      else if (!after.empty())
        text.emplace_back(text_of(arguments[number].first, arguments[number].last));
    }
    if (!text.empty())
      replace(first, *close, text);
    return !text.empty();
  }

  bool replace_member(std::size_t first, std::size_t member) {
    const row *getter = find(getters, member);
    if (getter != nullptr)
      replace(first, member + 2, {"sheath::chosen_properties()." + getter->text.str()});
    return getter != nullptr || apply(device_members, first, member);
  }

  bool replace_device(std::size_t first) {
    for (const llvm::StringRef words : devices)
      if (const auto close =
              tokens_.matches(first + 2, words) ? tokens_.closing(first + 1 + length_of(words)) : std::nullopt) {
        if (tokens_[*close + 1] != "." || !replace_member(first, *close + 2))
          replace(first, *close, {"sheath::chosen_device()"});
        return true;
      }
    return false;
  }

  /// `dpct::accessor<T, dpct::constant, 2>`.
  bool replace_view(std::size_t first) {
    std::size_t comma = first + 4;
    while (comma < tokens_.size() && tokens_[comma] != ",")
      ++comma;
    if (!tokens_.matches(first + 2, "accessor <") ||
        !(tokens_.matches(comma, ", dpct :: constant , 2 >") || tokens_.matches(comma, ", dpct :: global , 2 >")))
      return false;
    replace(first, first + 2, {"sheath::array_view"});
    replace(comma, comma + 6, {">"});
    return true;
  }

  const tree &program_;
  const std::string &path_;
  const token_list tokens_;
  changes &all_;
  std::set<llvm::StringRef> device_names_;
  std::set<llvm::StringRef> property_names_;
  std::size_t gone_until_ = 0; ///< the last token that an edit has dropped
};

} // namespace

llvm::Expected<changes> remove_dpct(const tree &program) {
  changes all;
  for (const auto &[path, each] : program.files)
    if (llvm::StringRef(each.text).contains_insensitive("dpct"))
      dpct_remover(program, path, all).run();
  return all;
}

} // namespace sheath::rewrite::restricting

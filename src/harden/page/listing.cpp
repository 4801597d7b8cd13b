// Each file of the input beside what it became.
#include "harden/evidence/blocks.hpp"
#include "harden/page/parts.hpp"
#include "report/source_lines.hpp"

namespace sheath::harden::page {
namespace {

/// Lines of the input, those of the output that came from them, and why they differ. Lines count from 1.
struct pairing {
  std::vector<unsigned> before{}, after{};
  std::set<std::string> reasons{};

  [[nodiscard]] bool is_changed() const { return !reasons.empty() || before.size() != after.size(); }
};

class file_listing {
public:
  file_listing(const evidence &shown, const std::string &path, const places &at)
      : file_(shown.output.files.at(path)), at_(at), name_(shown.output.relative(path)),
        after_(report::lines_of(file_.text)) {
    if (file_.input.empty())
      return;
    input_name_ = shown.input.relative(file_.input);
    before_ = report::lines_of(shown.input.files.at(file_.input).text);
  }

  [[nodiscard]] markup draw(llvm::ArrayRef<std::string> blocks) const {
    if (file_.input.empty()) {
      markup lines;
      for (unsigned line = 1; line <= after_.size(); ++line)
        lines += cell({line}, side::output);
      return element("details", element("summary", element("code", name_) + ", which comes with Sheath") +
                                    styled("div", "listing", lines));
    }
    markup rows =
        styled("div", "pair heading",
               element("div", input_name_) + element("div", name_) + element("div", "Reason, and Simulink block"));
    std::size_t changed = 0;
    llvm::StringRef last_block;
    for (const pairing &row : pair_lines()) {
      markup why;
      const unsigned origin = row.after.empty() ? row.before.front() : file_.lines[row.after.front() - 1].line;
      const llvm::StringRef block = origin - 1 < blocks.size() ? llvm::StringRef(blocks[origin - 1]) : "";
      if (!block.empty() && (row.is_changed() || block != last_block))
        why += styled("span", "block", last_block = block);
      for (const std::string &reason : row.reasons)
        why += element("p", reason);
      changed += row.is_changed() ? 1 : 0;
      rows += styled("div", row.is_changed() ? "pair changed" : "pair",
                     cell(row.before, side::input) + cell(row.after, side::output) + styled("div", "why", why)) +
              "\n";
    }
    return element(
        "details", {{"open", changed == 0 ? "" : "open"}},
        element("summary", element("code", name_) + ", " + (changed == 0 ? "unchanged" : counted(changed, "change"))) +
            styled("div", "listing", rows));
  }

private:
  /// A line of the input stands beside the first line that came from it. One that left no line follows its neighbour.
  [[nodiscard]] std::vector<pairing> pair_lines() const {
    std::vector<bool> is_kept(before_.size() + 2), is_shown(before_.size() + 2);
    const auto origin_of = [&](unsigned line) {
      return std::min<unsigned>(file_.lines[line - 1].line, before_.size() + 1);
    };
    for (unsigned line = 1; line <= after_.size(); ++line)
      is_kept[origin_of(line)] = true;
    const auto dropped_after = [&](unsigned line) {
      std::vector<unsigned> dropped;
      for (unsigned next = line + 1; next <= before_.size() && !is_kept[next]; ++next)
        dropped.push_back(next);
      return dropped;
    };

    std::vector<pairing> rows;
    if (!dropped_after(0).empty())
      rows.push_back({dropped_after(0)});
    for (unsigned line = 1; line <= after_.size();) {
      const unsigned origin = origin_of(line);
      pairing row;
      for (; line <= after_.size() && origin_of(line) == origin; ++line) {
        row.after.push_back(line);
        row.reasons.insert(file_.lines[line - 1].reasons.begin(), file_.lines[line - 1].reasons.end());
      }
      const bool is_first = origin != 0 && origin <= before_.size() && !is_shown[origin];
      is_shown[origin] = true;
      if (is_first)
        row.before.push_back(origin);
      add_row(rows, std::move(row), is_first ? dropped_after(origin) : std::vector<unsigned>());
    }
    return rows;
  }

  /// The line map has the reason for a deletion on the line after it, which may be unchanged itself.
  void add_row(std::vector<pairing> &rows, pairing row, const std::vector<unsigned> &dropped) const {
    const bool is_same = row.before.size() == 1 && row.after.size() == 1 &&
                         before_[row.before.front() - 1] == after_[row.after.front() - 1];
    if (!is_same && !rows.empty() && rows.back().after.empty()) {
      row.before.insert(row.before.begin(), rows.back().before.begin(), rows.back().before.end());
      rows.pop_back();
    }
    if (is_same && !rows.empty() && rows.back().before.size() > rows.back().after.size())
      rows.back().reasons.merge(std::exchange(row.reasons, {}));
    if (!is_same)
      llvm::append_range(row.before, dropped);
    rows.push_back(std::move(row));
    if (is_same && !dropped.empty())
      rows.push_back({dropped});
  }

  [[nodiscard]] markup cell(llvm::ArrayRef<unsigned> lines, side in) const {
    markup all;
    for (const unsigned line : lines) {
      llvm::StringRef text = (in == side::input ? before_ : after_)[line - 1];
      all += element(
          "pre",
          {{"id", at_.id_of({in == side::input ? input_name_ : name_, line}, in)}, {"data-line", std::to_string(line)}},
          text);
    }
    return element("div", all);
  }

  const rewrite::file &file_;
  const places &at_;
  std::string name_, input_name_;
  std::vector<llvm::StringRef> after_, before_;
};

} // namespace

markup listing(const evidence &shown, const places &at) {
  std::map<std::string, std::vector<std::string>> blocks = blocks_by_line(shown.input);
  markup users, ours;
  for (const auto &[path, each] : shown.output.files)
    (each.input.empty() ? ours : users) += file_listing(shown, path, at).draw(blocks[each.input]);
  return users + ours;
}

} // namespace sheath::harden::page

// The timeline as SVG: a column for each buffer, a row for each step, and a mark where one uses the other.
#include "harden/page/parts.hpp"

#include <llvm/Support/FormatVariadic.h>

namespace sheath::harden::page {
namespace {

using action = timeline::action;

constexpr std::size_t most_rows = 500, most_buffers = 120, longest_label = 40, deepest = 12;
constexpr std::size_t pitch = 20, indent = 12, letter = 7; // in pixels

std::string text_of(std::size_t number) { return std::to_string(number); }

std::string shortened(llvm::StringRef name) {
  return name.size() <= longest_label ? name.str() : "…" + name.take_back(longest_label - 1).str();
}

markup line(llvm::StringRef style, std::size_t x1, std::size_t y1, std::size_t x2, std::size_t y2) {
  return element("path", {{"class", style}, {"d", llvm::formatv("M{0} {1}L{2} {3}", x1, y1, x2, y2).str()}});
}

class sheet {
public:
  sheet(const timeline &steps, const places &at)
      : buffers_(llvm::ArrayRef(steps.buffers).take_front(most_buffers)),
        rows_(llvm::ArrayRef(steps.rows).take_front(most_rows)), at_(at) {
    for (const timeline::row &row : rows_)
      left_ = std::max(left_, start_of(row) + letter * std::min(row.label.size(), longest_label) + pitch);
    for (const timeline::buffer &buffer : buffers_)
      top_ = std::max(top_, (letter - 1) * std::min(buffer.name.size(), longest_label) + pitch);
  }

  [[nodiscard]] markup draw() const {
    markup all;
    for (std::size_t column = 0; column < buffers_.size(); ++column)
      all += draw_buffer(column);
    for (std::size_t index = 0; index < rows_.size(); ++index)
      all += draw_row(index);
    return element("svg",
                   {{"role", "img"},
                    {"aria-label", "The steps of the program against the buffers that they use"},
                    {"width", text_of(x_of(buffers_.size()) + top_ * 2 / 3)},
                    {"height", text_of(y_of(rows_.size()))}},
                   all);
  }

private:
  static std::size_t start_of(const timeline::row &row) {
    return 4 + indent * std::min<std::size_t>(row.depth, deepest);
  }
  [[nodiscard]] std::size_t x_of(std::size_t column) const { return left_ + pitch * column; }
  [[nodiscard]] std::size_t y_of(std::size_t row) const { return top_ + pitch * (row + 1); }

  [[nodiscard]] markup draw_buffer(std::size_t column) const {
    const timeline::buffer &buffer = buffers_[column];
    const std::string turned = llvm::formatv("translate({0} {1})rotate(-55)", x_of(column) + 3, top_);
    return element("g", {{"class", "in-" + buffer.space.str()}},
                   element("title", buffer.name + ", in " + buffer.space.str() + " memory") +
                       line("life", x_of(column), top_ + 6, x_of(column), y_of(rows_.size()) - pitch / 2) +
                       element("text", {{"transform", turned}}, shortened(buffer.name)));
  }

  [[nodiscard]] markup draw_marks(const timeline::row &row, std::size_t y) const {
    markup marks;
    std::size_t first = buffers_.size(), last = 0;
    for (const auto &[column, use] : row.uses) {
      if (column >= buffers_.size())
        break;
      first = std::min(first, column);
      last = column;
      const bool is_access = row.kind != action::allocate && row.kind != action::release;
      const llvm::StringRef what = !is_access    ? name_of(row.kind)
                                   : !use.writes ? "reads"
                                   : use.reads   ? "updates"
                                                 : "writes";
      marks += element(
          "circle", {{"class", what}, {"cx", text_of(x_of(column))}, {"cy", text_of(y)}, {"r", is_access ? "5" : "3"}},
          element("title", what.str() + " " + buffers_[column].name));
    }
    if (marks.empty())
      return {};
    return line("lead", start_of(row) + letter * std::min(row.label.size(), longest_label) + 12, y, x_of(first), y) +
           line("span", x_of(first), y, x_of(last), y) + marks;
  }

  [[nodiscard]] markup draw_row(std::size_t index) const {
    const timeline::row &row = rows_[index];
    const std::size_t y = y_of(index);
    markup drawn = element("text", {{"x", text_of(start_of(row))}, {"y", text_of(y + 4)}},
                           shortened(row.label) + element("title", row.label));
    if (const std::string id = at_.id_of(row.where); !id.empty())
      drawn = element("a", {{"href", "#" + id}}, drawn);
    const std::size_t inside =
        rows_.drop_front(index + 1).take_while([&](auto &each) { return each.depth > row.depth; }).size();
    if (inside != 0)
      drawn += line("frame", start_of(row) + 3, y + 9, start_of(row) + 3, y_of(index + inside) + 7);
    if (row.kind == action::wait)
      drawn += line("span", start_of(row) + letter * 6, y, x_of(buffers_.size()) - pitch / 2, y);
    return element("g", {{"class", "does-" + name_of(row.kind).str()}}, drawn + draw_marks(row, y)) + "\n";
  }

  llvm::ArrayRef<timeline::buffer> buffers_;
  llvm::ArrayRef<timeline::row> rows_;
  const places &at_;
  std::size_t left_ = 0, top_ = 0;
};

markup legend() {
  markup keys = "○ reads, ● writes, ◉ both. Steps: ";
  for (const auto &[style, name] : {std::pair{"does-launch", "kernel"},
                                    {"does-copy", "copy or fill"},
                                    {"does-wait", "wait"},
                                    {"does-host", "the host's own access"}})
    keys += styled("b", style, name) + " ";
  keys += "Buffers: ";
  for (const std::string space : {"host", "pinned", "shared", "device"})
    keys += styled("b", "in-" + space, space) + " ";
  return styled("p", "legend", keys);
}

} // namespace

markup drawing(const timeline &steps, const places &at) {
  if (steps.rows.empty())
    return element("p", "The model of the host program has no command.");
  const bool is_cut = steps.rows.size() > most_rows || steps.buffers.size() > most_buffers;
  return element("p", "Buffers, kernels, copies and waits of the hardened program, from top to bottom in the order of "
                      "its code. A step's name leads to its line.") +
         legend() + styled("div", "wide", sheet(steps, at).draw()) +
         (is_cut ? element("p", "The drawing stops at 500 steps and 120 buffers; report.json has them all.")
                 : markup());
}

} // namespace sheath::harden::page

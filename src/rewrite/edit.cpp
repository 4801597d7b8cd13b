#include "rewrite/edit.hpp"

#include "rewrite/tokens.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::rewrite {
namespace {

bool quotes(const edit &change, unsigned begin, unsigned end) {
  return llvm::any_of(change.text, [&](const piece &part) {
    const span *quoted = std::get_if<span>(&part);
    return quoted != nullptr && quoted->begin <= begin && end <= quoted->end;
  });
}

bool inserts(const edit &change) { return change.where.begin == change.where.end; }
bool wraps(const edit &change) { return quotes(change, change.where.begin, change.where.end); }

/// Puts each edit before those inside it, and drops repeats.
void put_in_order(std::vector<edit> &edits) {
  std::set<std::pair<span, pieces>> seen;
  llvm::erase_if(edits, [&](const edit &each) { return !seen.emplace(each.where, each.text).second; });
  const auto rank = [](const edit &each) {
    return std::tuple(each.where.begin, !inserts(each), ~each.where.end, !wraps(each));
  };
  llvm::stable_sort(edits, [&](const edit &a, const edit &b) { return rank(a) < rank(b); });
}

llvm::Error check_nesting(const std::string &text, llvm::ArrayRef<edit> edits) {
  std::vector<report::finding> conflicts;
  std::vector<const edit *> open;
  for (const edit &each : edits) {
    while (!open.empty() && open.back()->where.end <= each.where.begin)
      open.pop_back();
    const edit *outer = open.empty() ? nullptr : open.back();
    if (outer != nullptr && (outer->where.end < each.where.end || (outer->where == each.where && !wraps(*outer))))
      conflicts.push_back({.rule = "rewrite.conflict",
                           .message = "this text needs two different changes (" + outer->reason + "; " + each.reason +
                                      "); write out the macro or template for each use",
                           .where = locate(each.where, text)});
    open.push_back(&each);
  }
  return conflicts.empty() ? llvm::Error::success() : report::failure(std::move(conflicts));
}

class renderer {
public:
  renderer(const std::string &text, llvm::ArrayRef<edit> edits)
      : text_(text), edits_(edits), tokens_(text), line_end_(text_.split('\n').first.ends_with("\r") ? "\r\n" : "\n") {
    for (std::size_t at = 0; (at = text_.find('\n', at)) != llvm::StringRef::npos;)
      line_starts_.push_back(++at);
  }

  edited_text run() {
    render(0, text_.size(), nullptr);
    out_.lines.back().line = std::max(out_.lines.back().line, line_of(text_.size()));
    return std::move(out_);
  }

private:
  unsigned line_of(unsigned offset) const { return llvm::upper_bound(line_starts_, offset) - line_starts_.begin() + 1; }

  /// Appends at most one line. `change` is null for text that is copied.
  void put(llvm::StringRef part, unsigned from, const edit *change) {
    line_origin &origin = out_.lines.back();
    if (origin.line == 0)
      origin.line = line_of(from);
    if (change != nullptr)
      origin.reasons.insert(change->reason);
    out_.text += part;
    if (part.ends_with("\n"))
      out_.lines.emplace_back();
  }

  void copy(unsigned begin, unsigned end) {
    while (begin < end) {
      const unsigned stop = std::min<std::size_t>(text_.find('\n', begin), end - 1) + 1;
      put(text_.slice(begin, stop), begin, nullptr);
      begin = stop;
    }
  }

  void write(llvm::StringRef fresh, const edit &change) {
    for (std::size_t stop = 0; (stop = fresh.find('\n')) != llvm::StringRef::npos; fresh = fresh.drop_front(stop + 1))
      put(fresh.take_front(stop).rtrim('\r').str() + line_end_, change.where.begin, &change);
    if (!fresh.empty())
      put(fresh, change.where.begin, &change);
  }

  void keep_comments(const edit &change) {
    const auto &comments = tokens_.comments();
    auto comment = llvm::partition_point(comments, [&](const token &each) { return each.begin < change.where.begin; });
    for (; comment != comments.end() && comment->end() <= change.where.end; ++comment) {
      if (quotes(change, comment->begin, comment->end()))
        continue;
      copy(comment->begin, comment->end());
      write(comment->text.starts_with("//") ? "\n" + indentation_at(text_, change.where.begin) : " ", change);
    }
  }

  /// After a deletion that ends at `end`: drops the line if nothing is left of it. Returns where copying goes on.
  unsigned drop_blank_line(unsigned end, unsigned limit) {
    const llvm::StringRef before = llvm::StringRef(out_.text).rtrim(" \t");
    const std::size_t after = text_.find_first_not_of(" \t\r", end);
    if ((!before.empty() && !before.ends_with("\n")) || after >= limit || text_[after] != '\n')
      return end;
    out_.text.resize(before.size());
    out_.lines.back().line = 0;
    return after + 1;
  }

  void expand(const edit &change) {
    keep_comments(change);
    if (change.text.empty())
      out_.lines.back().reasons.insert(change.reason);
    for (const piece &part : change.text) {
      const span *quoted = std::get_if<span>(&part);
      if (quoted == nullptr)
        write(std::get<std::string>(part), change);
      else
        render(quoted->begin, quoted->end, &change);
    }
  }

  void render(unsigned begin, unsigned end, const edit *outer) {
    const edit *next = llvm::partition_point(edits_, [&](const edit &each) { return each.where.begin < begin; });
    for (; next != edits_.end() && next->where.begin <= end; ++next) {
      const span &where = next->where;
      const bool inside = outer == nullptr || (next > outer && where.begin < outer->where.end);
      if (!inside || where.begin < begin || where.end > end)
        continue;
      copy(begin, where.begin);
      expand(*next);
      begin = next->text.empty() ? drop_blank_line(where.end, end) : where.end;
      if (begin > where.end && next + 1 != edits_.end() && next[1].where.begin < begin)
        begin = std::max(where.end, next[1].where.begin); // an insertion on the dropped line
    }
    copy(begin, end);
  }

  llvm::StringRef text_;
  llvm::ArrayRef<edit> edits_;
  token_list tokens_;
  std::string line_end_;
  std::vector<unsigned> line_starts_;
  edited_text out_{.lines = {line_origin{}}};
};

std::size_t line_start(llvm::StringRef text, unsigned offset) { return text.take_front(offset).rfind('\n') + 1; }

} // namespace

llvm::Expected<edited_text> apply_edits(const std::string &text, std::vector<edit> edits) {
  put_in_order(edits);
  if (llvm::Error error = check_nesting(text, edits))
    return error;
  return renderer(text, edits).run();
}

report::location locate(const span &where, llvm::StringRef text) {
  return {where.file, static_cast<unsigned>(text.take_front(where.begin).count('\n') + 1),
          static_cast<unsigned>(where.begin - line_start(text, where.begin) + 1)};
}

std::string indentation_at(llvm::StringRef text, unsigned offset) {
  return text.substr(line_start(text, offset)).take_while([](char c) { return c == ' ' || c == '\t'; }).str();
}

} // namespace sheath::rewrite

// The parser of expressions, on which that of statements is built.
#pragma once

#include "rewrite/model/syntax.hpp"

namespace sheath::rewrite::model {

/// After the first error every token is the file's end, so that each rule soon returns.
class expression_parser {
public:
  struct complaint {
    unsigned offset;
    std::string message;
  };

  explicit expression_parser(llvm::ArrayRef<token> tokens) : tokens_(tokens) {}

  const std::optional<complaint> &problem() const { return problem_; }

protected:
  /// Counts one level of nesting while it lives.
  class level {
  public:
    explicit level(expression_parser &owner);
    level(const level &) = delete;
    ~level() { --owner_.depth_; }

  private:
    expression_parser &owner_;
  };

  const token &peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
  const token &take();
  bool accept(llvm::StringRef spelling);
  void expect(llvm::StringRef spelling);
  llvm::StringRef expect_name();
  /// Where the last token that was taken ends.
  unsigned taken_end() const { return tokens_[next_ - 1].end; }

  void complain(unsigned offset, const llvm::Twine &message);
  /// That the next token is not what was `wanted`.
  void complain_of_next(const llvm::Twine &wanted);

  expression parse_expression();
  expression parse_postfix();
  /// Names or `~`, up to and with the closing bracket.
  std::vector<llvm::StringRef> parse_names(llvm::StringRef closing);

private:
  expression make(form kind, llvm::StringRef text, unsigned begin, std::vector<expression> parts = {});
  expression make_binary(const token &sign, expression left, expression right);
  expression parse_binary(int lowest);
  expression parse_range(expression first);
  expression parse_unary(bool is_exponent);
  expression parse_power();
  expression parse_primary();
  expression parse_handle();
  expression parse_matrix(form kind, llvm::StringRef closing);
  expression parse_index(expression base, form kind, llvm::StringRef closing);
  expression parse_field(expression base);

  llvm::ArrayRef<token> tokens_;
  std::size_t next_ = 0;
  unsigned depth_ = 0;
  std::optional<complaint> problem_;
};

} // namespace sheath::rewrite::model

#include "frontend/sycl/attributes.hpp"

#include "frontend/sycl/pipe_name.hpp"

#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace sheath::frontend {
namespace {

namespace tok = clang::tok;

struct kernel_attributes : clang::ParsedAttrInfo {
  kernel_attributes() {
    constexpr auto syntax = clang::AttributeCommonInfo::AS_CXX11;
    static constexpr Spelling names[] = {{syntax, "sycl::reqd_sub_group_size"},  {syntax, "sycl::reqd_work_group_size"},
                                         {syntax, "sycl::work_group_size_hint"}, {syntax, "sycl::vec_type_hint"},
                                         {syntax, "sycl::device_has"},           {syntax, "intel::reqd_sub_group_size"},
                                         {syntax, "cl::reqd_work_group_size"}};
    Spellings = names;
    AttrKind = clang::AttributeCommonInfo::IgnoredAttribute; // the only kind that may follow a lambda's parameters
  }
};

bool names_a_trait(const clang::Token &token) {
  return token.is(tok::identifier) &&
         llvm::is_contained({"reqd_sub_group_size", "reqd_work_group_size", "work_group_size_hint", "device_has"},
                            token.getIdentifierInfo()->getName());
}

/// An attribute that follows a parameter list belongs to the function's type, where Clang allows no annotation. That one
/// goes on a typedef at the start of the body.
class attribute_watcher {
public:
  explicit attribute_watcher(clang::Preprocessor &tokens) : tokens_(tokens) {}

  void operator()(const clang::Token &token) {
    place_ = token.getLocation();
    if (depth_ > 0)
      within_brackets(token);
    else if (token.is(tok::l_square) && last_ == tok::l_square)
      open_brackets();
    else if (!added_.empty())
      before_body(token);
    before_last_ = std::exchange(last_, std::exchange(has_closed_, false) ? tok::unknown : token.getKind());
  }

private:
  void open_brackets() {
    depth_ = 2;
    if (before_last_ != tok::unknown) // or it follows other attributes, and shares their place
      is_on_type_ = llvm::is_contained(
          {tok::r_paren, tok::kw_const, tok::kw_mutable, tok::kw_constexpr, tok::kw_noexcept, tok::amp}, before_last_);
  }

  void within_brackets(const clang::Token &token) {
    depth_ += int{token.isOneOf(tok::l_square, tok::l_paren)} - int{token.isOneOf(tok::r_square, tok::r_paren)};
    if (!call_.empty() || (depth_ == 2 && names_a_trait(token)))
      call_.push_back(token);
    if (depth_ == 2 && token.is(tok::r_paren) && !call_.empty())
      add_annotation();
    if (depth_ != 0)
      return;
    call_.clear();
    has_closed_ = true;
    if (!is_on_type_)
      insert();
  }

  void before_body(const clang::Token &token) {
    parentheses_ += int{token.is(tok::l_paren)} - int{token.is(tok::r_paren)};
    if (parentheses_ > 0 || !token.isOneOf(tok::l_brace, tok::semi))
      return;
    parentheses_ = 0;
    if (token.is(tok::semi))
      return added_.clear();
    add(tok::l_square, tok::l_square, "maybe_unused", tok::r_square, tok::r_square);
    add("typedef", "void", "__sheath_attributes", tok::semi);
    insert();
  }

  void add_annotation() {
    add(tok::l_square, tok::l_square, "clang", tok::coloncolon, "annotate", tok::l_paren, tok::string_literal);
    tokens_.CreateString("\"sheath.trait\"", added_.back(), place_, place_);
    add(tok::comma, tok::coloncolon, "sycl", tok::coloncolon, "detail", tok::coloncolon);
    llvm::append_range(added_, std::exchange(call_, {}));
    add(tok::r_paren, tok::r_square, tok::r_square);
  }

  template <class... Parts>
  void add(Parts... parts) {
    (add_token(parts), ...);
  }
  void add_token(tok::TokenKind kind) {
    added_.emplace_back().startToken();
    added_.back().setKind(kind);
    added_.back().setLocation(place_);
  }
  void add_token(const char *word) {
    clang::IdentifierInfo *name = tokens_.getIdentifierInfo(word);
    add_token(name->getTokenID());
    added_.back().setIdentifierInfo(name);
  }

  /// The parser reads the added tokens next. They are marked as seen before, so they do not come here.
  void insert() {
    if (added_.empty())
      return;
    auto copy = std::make_unique<clang::Token[]>(added_.size());
    llvm::copy(added_, copy.get());
    tokens_.EnterTokenStream(std::move(copy), added_.size(), true, true);
    added_.clear();
  }

  clang::Preprocessor &tokens_;
  clang::SourceLocation place_;
  tok::TokenKind last_ = tok::semi; ///< `unknown` for the bracket that ends a list of attributes
  tok::TokenKind before_last_ = tok::semi;
  int depth_ = 0; ///< of brackets and parentheses, within a list of attributes
  int parentheses_ = 0;
  bool has_closed_ = false;
  bool is_on_type_ = false;
  std::vector<clang::Token> call_; ///< an attribute's name and arguments so far
  std::vector<clang::Token> added_;
};

} // namespace

void register_sycl_attributes() {
  static const clang::ParsedAttrInfoRegistry::Add<kernel_attributes> entry("sycl", "SYCL's kernel attributes");
}

void keep_sycl_attributes(clang::CompilerInstance &compiler) {
  if (!compiler.getLangOpts().isSYCL() || !compiler.hasASTContext())
    return;
  clang::Preprocessor &tokens = compiler.getPreprocessor();
  tokens.setTokenWatcher([attributes = attribute_watcher(tokens),
                          pipes = pipe_name_watcher(compiler.getASTContext())](const clang::Token &token) mutable {
    pipes(token);
    attributes(token);
  });
}

} // namespace sheath::frontend

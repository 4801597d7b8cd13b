#include "frontend/contract/outline.hpp"

#include "frontend/contract/statements.hpp"
#include "frontend/device_unit.hpp"
#include "frontend/diagnostics.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

namespace sheath::frontend::contract {
namespace {

using ranges = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

struct skip_recorder : clang::PPCallbacks {
  explicit skip_recorder(ranges &found) : skipped(found) {}

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override {
    skipped.emplace_back(range.getBegin().getRawEncoding(), range.getEnd().getRawEncoding());
  }

  ranges &skipped;
};

/// `migrate` turns such a variable into a reference.
bool is_in_local_memory(const clang::VarDecl &variable) {
  return variable.hasAttr<clang::CUDASharedAttr>() ||
         (variable.getASTContext().getLangOpts().isSYCL() && variable.getType()->isReferenceType()) ||
         variable.getType().getAddressSpace() == clang::LangAS::opencl_local;
}

/// The user's files that have a comment which starts with `@`.
std::vector<clang::FileID> commented_files(const clang::SourceManager &sources) {
  std::vector<clang::FileID> found;
  for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
    const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile() || entry.getFile().getFileCharacteristic() != clang::SrcMgr::C_User ||
        !entry.getFile().getContentCache().OrigEntry)
      continue;
    const clang::FileID id = sources.getFileID(clang::SourceLocation::getFromRawEncoding(entry.getOffset()));
    if (const llvm::StringRef text = sources.getBufferData(id); text.contains("/*@") || text.contains("//@"))
      found.push_back(id);
  }
  return found;
}

class outline_reader {
public:
  outline_reader(const device_unit &unit, const ranges &skipped)
      : unit_(unit), sources_(unit.syntax.getSourceManager()), skipped_(skipped) {}

  outline read(llvm::ArrayRef<ir::kernel> kernels) {
    for (const clang::FileID id : commented_files(sources_))
      index_of(id);
    if (result_.annotations.empty())
      return {};
    llvm::SetVector<const llvm::Function *> reached;
    for (const ir::kernel &each : kernels)
      reached.insert(each.function);
    for (std::size_t index = 0; index < reached.size(); ++index)
      for (const llvm::Instruction &instruction : llvm::instructions(*reached[index]))
        if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
            call != nullptr && call->getCalledFunction())
          reached.insert(call->getCalledFunction());
    for (const llvm::Function &each : unit_.module)
      if (!each.isDeclaration() && (reached.contains(&each) || !unit_.syntax.getLangOpts().isSYCL()))
        if (const clang::FunctionDecl *written = unit_.declaration_of(each))
          add_function(*written);
    if (unit_.syntax.getLangOpts().CPlusPlus)
      add_host_functions();
    return std::move(result_);
  }

private:
  void add_host_functions() {
    llvm::StringSet<> names;
    for (const annotation &each : result_.annotations)
      for (const word &one : each.content)
        names.insert(one.text);
    result_.host_functions = find_host_functions(unit_.syntax, names, [&](clang::SourceLocation place) {
      const bool is_read = is_users(place) && indices_.contains(sources_.getFileEntryForID(sources_.getFileID(place)));
      return is_read ? std::optional(offset_of(place)) : std::nullopt;
    });
  }

  /// Reads a file, unless it has been read under this or another inclusion.
  std::size_t index_of(clang::FileID id) {
    const auto [known, is_new] = indices_.try_emplace(sources_.getFileEntryForID(id), result_.files.size());
    if (!is_new)
      return known->second;
    llvm::SmallString<256> path(sources_.getFileEntryRefForID(id)->getName());
    file made{.name = path.str().str(), .text = sources_.getBufferData(id).str()};
    sources_.getFileManager().makeAbsolutePath(path);
    made.absolute_path = path.str();
    made.lines = line_starts(made.text);
    if (!result_.files.empty())
      made.base = result_.files.back().base + result_.files.back().text.size() + 1;
    result_.files.push_back(std::move(made));
    read_tokens(id);
    return result_.files.size() - 1;
  }

  void read_tokens(clang::FileID id) {
    file &into = result_.files.back();
    clang::Lexer lexer(id, sources_.getBufferOrFake(id), sources_, unit_.syntax.getLangOpts());
    lexer.SetCommentRetentionState(true);
    const std::uint64_t start = sources_.getLocForStartOfFile(id).getRawEncoding();
    std::vector<bool> is_skipped(into.text.size() + 1);
    for (const auto &[first, last] : skipped_)
      if (first >= start && last <= start + into.text.size())
        std::fill(is_skipped.begin() + (first - start), is_skipped.begin() + (last - start), true);
    bool is_in_directive = false;
    for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
      const unsigned offset = sources_.getFileOffset(token.getLocation());
      if (token.isAtStartOfLine())
        is_in_directive = token.is(clang::tok::hash);
      word read{into.text.substr(offset, token.getLength()), into.base + offset};
      if (token.is(clang::tok::comment) && !is_skipped[offset])
        add_comment(read, is_in_directive);
      else if (!is_in_directive && !is_skipped[offset])
        into.tokens.push_back(std::move(read));
    }
  }

  void add_comment(const word &comment, bool is_in_directive) {
    const std::size_t owner = result_.files.size() - 1, next = result_.files.back().tokens.size();
    std::vector<annotation> &all = result_.annotations;
    const bool follows = !all.empty() && all.back().file == owner && all.back().next_token == next;
    const bool continues = follows && comment.text.starts_with("//@") && !is_complete(all.back().content);
    if (!continues && !is_contract(comment.text))
      return;
    if (!follows)
      all.push_back({owner, next});
    all.back().comments.push_back(comment.offset);
    all.back().is_in_directive |= is_in_directive;
    read_comment(comment.text, comment.offset, all.back().content);
  }

  bool is_users(clang::SourceLocation place) const {
    return place.isValid() && place.isFileID() && !sources_.isInSystemHeader(place) &&
           sources_.getFileEntryForID(sources_.getFileID(place)) != nullptr;
  }

  unsigned offset_of(clang::SourceLocation place) {
    const auto [id, offset] = sources_.getDecomposedLoc(place);
    const std::size_t index = index_of(id);
    return result_.files[index].base + offset;
  }

  void add_function(const clang::FunctionDecl &instance) {
    const auto *body = llvm::dyn_cast_if_present<clang::CompoundStmt>(instance.getBody());
    if (body == nullptr || instance.isDefaulted() || !is_users(body->getLBracLoc()) || !is_users(body->getRBracLoc()))
      return;
    const clang::FunctionDecl *pattern = instance.getTemplateInstantiationPattern();
    const clang::FunctionDecl &written = pattern != nullptr ? *pattern : instance;
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&instance);
    const bool is_functor = method != nullptr && method->getOverloadedOperator() == clang::OO_Call;
    device_function made{
        .name = written.getNameAsString(),
        .where = location_of(is_functor ? method->getParent()->getLocation() : written.getLocation(), sources_),
        .file = index_of(sources_.getFileID(body->getLBracLoc())),
        .body = offset_of(body->getLBracLoc()),
        .end = offset_of(body->getRBracLoc())};
    const clang::QualType result =
        (written.getReturnType()->getContainedAutoType() ? instance : written).getReturnType();
    if (!result->isVoidType() && !result->isReferenceType())
      made.result_type = result.getUnqualifiedType().getAsString(unit_.syntax.getPrintingPolicy());
    if (const auto [known, is_new] = bodies_.try_emplace(made.body, result_.functions.size()); !is_new) {
      if (std::string &type = result_.functions[known->second].result_type; type != made.result_type)
        type.clear(); // the instances of a template deduce different ones
      return;
    }
    for (const clang::FunctionDecl *each : written.redecls())
      if (is_users(each->getLocation()))
        made.declarations.push_back(offset_of(each->getLocation()));
    for (const clang::ParmVarDecl *each : written.parameters())
      made.parameters.push_back(each->getNameAsString());
    const auto takes = [](const clang::FunctionDecl &function, llvm::StringRef type) {
      return llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl *each) {
        return llvm::StringRef(each->getType().getCanonicalType().getAsString()).contains(type);
      });
    };
    made.takes_item = takes(written, "nd_item<");
    made.takes_reducer = takes(instance, "reducer<");
    add_local_memory(*body, made);
    result_.functions.push_back(std::move(made));
  }

  void add_local_memory(const clang::CompoundStmt &body, device_function &to) {
    for (const clang::Stmt *each : body.body())
      if (const auto *declarations = llvm::dyn_cast<clang::DeclStmt>(each); declarations && is_users(each->getEndLoc()))
        for (const clang::Decl *declared : declarations->decls())
          if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared);
              variable && is_in_local_memory(*variable))
            to.local_memory.push_back({variable->getNameAsString(), offset_of(each->getEndLoc())});
  }

  const device_unit &unit_;
  const clang::SourceManager &sources_;
  const ranges &skipped_;
  llvm::DenseMap<const clang::FileEntry *, std::size_t> indices_;
  llvm::DenseMap<unsigned, std::size_t> bodies_; ///< the index of the function whose body is at an offset
  outline result_;
};

} // namespace

std::vector<unsigned> line_starts(llvm::StringRef text) {
  std::vector<unsigned> starts{0};
  for (const auto [offset, each] : llvm::enumerate(text))
    if (each == '\n' || (each == '\r' && !text.substr(offset).starts_with("\r\n")))
      starts.push_back(offset + 1);
  return starts;
}

report::location file::locate(unsigned offset) const {
  const auto next = llvm::upper_bound(lines, offset - base);
  return {name, static_cast<unsigned>(next - lines.begin()), offset - base - *std::prev(next) + 1};
}

report::location outline::locate(unsigned offset) const {
  return std::prev(llvm::partition_point(files, [&](const file &each) { return each.base <= offset; }))->locate(offset);
}

void outliner::watch(clang::Preprocessor &tokens) {
  skipped_.clear();
  tokens.addPPCallbacks(std::make_unique<skip_recorder>(skipped_));
}

outline outliner::read(const device_unit &unit, llvm::ArrayRef<ir::kernel> kernels) const {
  return outline_reader(unit, skipped_).read(kernels);
}

} // namespace sheath::frontend::contract

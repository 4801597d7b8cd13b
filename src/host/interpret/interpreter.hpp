// Runs the host program on symbols instead of numbers, and records its steps. Each section has a file of its own.
#pragma once

#include "host/interpret/definitions.hpp"
#include "host/interpret/store.hpp"
#include "host/program.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include <set>

namespace sheath::host {

/// A call or a construction, with its operands evaluated.
struct invocation {
  const clang::Stmt *node = nullptr;
  const clang::FunctionDecl *callee = nullptr;
  std::optional<pointer> self{};
  std::vector<value> arguments{};
  llvm::SmallVector<const clang::Expr *> written{}; ///< the arguments' expressions, where there are any
  pointer result{};                                 ///< where a result of class type is made

  [[nodiscard]] llvm::StringRef name() const { return plain_name(callee); }
  [[nodiscard]] llvm::StringRef class_name() const;
  /// The type of what an argument is or refers to.
  [[nodiscard]] clang::QualType type_of(std::size_t index) const;
  /// An argument that was left out is a null pointer.
  [[nodiscard]] pointer address(std::size_t index) const;
};

/// A number that starts at a constant, which is not negative, and that each round of a loop raises by another.
struct progression {
  slot where{};
  const term *symbol = nullptr;
  std::int64_t first = 0, stride = 1;
};

class interpreter {
public:
  /// What the `overtaken` commands write may arrive at any later time.
  interpreter(program &model, llvm::ArrayRef<clang::ASTUnit *> units, bool unfolds,
              llvm::DenseSet<const clang::Stmt *> overtaken);

  /// Fills in the model's steps.
  void run();

private:
  using action_body = llvm::function_ref<void()>;

  /// Where a jump goes, and how many objects outlive it.
  struct destination {
    unsigned label = 0;
    std::size_t depth = 0;
  };

  /// An object whose life ends with a block or a full expression.
  struct cleanup {
    pointer address{};
    clang::QualType type{};
    const clang::Stmt *node = nullptr;
    const clang::FunctionDecl *function = nullptr;
    bool is_temporary = false;
    const clang::FunctionDecl *finaliser = nullptr; ///< from GNU's `cleanup` attribute
  };

  struct frame {
    const clang::FunctionDecl *function = nullptr;
    const clang::ASTContext *context = nullptr;
    unsigned chain = 0; ///< names the chain of calls that leads here
    pointer self{};
    pointer result{};
    destination exit{}, after_loop{}, next_round{};
    llvm::DenseMap<const clang::Decl *, pointer> variables{}; ///< where each is, or what a reference is bound to
    llvm::DenseMap<const clang::Stmt *, destination> labels{};
    llvm::DenseMap<const clang::OpaqueValueExpr *, value> shared{};
  };

  /// Runs one round of a loop. Without `may_end`, the loop's own test is known to pass.
  using loop_round = llvm::function_ref<void(destination after, bool may_end)>;

  /// A block's offer to the statement that is running, to go on from each of several endings by itself.
  struct open_block {
    const clang::Stmt *running = nullptr;
    std::size_t depth = 0;
    std::vector<destination> *endings = nullptr;
  };
  struct unfolding;

  // entries.cpp: how the program starts.
  void initialise_globals();
  void initialise_global(const clang::VarDecl &variable);
  void note_named_kernels();
  void call_from_outside(const clang::FunctionDecl &function);

  // steps.cpp: recording, and control flow.
  step &emit(action kind, const clang::Stmt *node);
  region span(pointer start, const term *size, const clang::Expr *written_as = nullptr);
  std::vector<step> record(action_body body);
  void fork(const clang::Stmt *node, const term *condition, action_body if_true, action_body if_false = {});
  void maybe(const clang::Stmt *node, action_body body);
  destination new_destination() { return {++labels_, cleanups_.size()}; }
  void jump(destination to, const clang::Stmt *node);
  void land(destination at, const clang::Stmt *node);
  void scope(action_body body);
  void full_expression(action_body body);
  void clean_up(const cleanup &ended);

  // statements.cpp
  void execute(const clang::Stmt *statement);
  void execute_block(const clang::CompoundStmt &block, value *result = nullptr);
  void execute_switch(const clang::SwitchStmt &choice);
  void execute_try(const clang::CXXTryStmt &attempt);
  void execute_return(const clang::ReturnStmt &statement);
  void execute_loop(const clang::Stmt &loop, const clang::Stmt *declaration, const clang::Expr *condition,
                    llvm::ArrayRef<const clang::Stmt *> body, const clang::Expr *increment);
  void branch_on(const clang::Stmt *node, const clang::Expr &condition, action_body if_true, action_body if_false = {});
  void declare(const clang::VarDecl &variable, const clang::Stmt *node);
  void raise(const clang::Stmt *node);

  // loops.cpp
  std::vector<progression> repeat(const clang::Stmt *node, action_body round);
  void any_number_of_times(const clang::Stmt *node, action_body round);

  // unfolding.cpp: loops that take several buffers in turn.
  void run_loop(const clang::Stmt &loop, const clang::Expr *test, loop_round round);
  void execute_rest(llvm::ArrayRef<clang::Stmt *> statements, std::size_t depth);
  void as_copy(const clang::Stmt &node, std::int64_t number, action_body body);
  unfolding try_unfolding(const unfolding &start, std::vector<destination> endings, action_body body);
  void repeat_in_turns(const clang::Stmt &loop, llvm::ArrayRef<destination> endings,
                       llvm::ArrayRef<progression> counters, std::optional<std::int64_t> last_round, loop_round round);
  const term *residue_of(op operation, const term *number, const term *operand);

  // places.cpp: objects, and what they hold.
  object &object_for(const void *maker, storage kind, llvm::StringRef name);
  pointer start_of(const object &base);
  pointer create(object &made, const term *size, const clang::Stmt *node);
  pointer create_local(const void *maker, clang::QualType type, const clang::Stmt *node, llvm::StringRef name = "");
  pointer materialise(const clang::Expr &maker, const clang::Expr *initialiser);
  pointer create_handle(const void *maker, llvm::StringRef name);
  pointer global(const clang::VarDecl &variable);
  pointer some_text();
  void release(const pointer &address, const clang::Stmt *node);
  pointer moved(pointer address, const term *bytes);
  pointer moved(pointer address, std::int64_t bytes) { return moved(std::move(address), terms_.constant(bytes)); }
  [[nodiscard]] bool may_arrive(const target &place, std::int64_t size) const;
  value peek(const pointer &address, clang::QualType type, const clang::Expr *named = nullptr);
  value load(const pointer &address, clang::QualType type, const clang::Stmt *node);
  pointer pointer_at(const pointer &address);
  void poke(const pointer &address, std::int64_t size, const value &stored);
  void store(const pointer &address, clang::QualType type, const value &stored, const clang::Stmt *node);
  void name_after(const object &held, const target &holder);
  void copy_bytes(const region &to, const region &from);
  void copy_object(const pointer &to, const pointer &from, clang::QualType type, const clang::Stmt *node);
  void zero(const pointer &address, const term *size, const clang::Stmt *node);
  void forget(const region &bytes, const pointer &may_hold = {.unknown = true});
  void forget_aliases(const pointer &written);

  // exposure.cpp: what the model does not follow.
  void expose(const pointer &address, const clang::Stmt *node);
  void unfollow(const clang::FunctionDecl &function, const clang::Stmt *node);
  llvm::ArrayRef<const clang::FunctionDecl *> found_by(const clang::FunctionDecl &library_function);
  void run_unknown_code(const clang::Stmt *node, const clang::FunctionDecl *callee);
  void expose_as_bytes(const pointer &address, const clang::Stmt *node);
  void expose_operands(const invocation &call);
  value call_unknown(const invocation &call);
  value unknown_value(clang::QualType type, const clang::Stmt *node, origin source = origin::opaque,
                      llvm::ArrayRef<value> computed_from = {});

  // expressions.cpp
  value evaluate(const clang::Expr *expression);
  value evaluate_node(const clang::Expr &expression);
  value evaluate_name(const clang::DeclRefExpr &use);
  value evaluate_member(const clang::MemberExpr &access);
  value evaluate_cast(const clang::CastExpr &cast);
  value evaluate_choice(const clang::AbstractConditionalOperator &choice, bool is_read);
  value evaluate_other(const clang::Expr &expression);
  pointer address_of(const clang::Expr *expression);
  pointer field_of(const pointer &record, const clang::FieldDecl &field);
  const term *constant_value(const clang::Expr &expression);

  // operators.cpp
  value evaluate_unary(const clang::UnaryOperator &operation);
  value evaluate_binary(const clang::BinaryOperator &operation);
  value evaluate_logical(const clang::BinaryOperator &operation);
  value compute(clang::BinaryOperatorKind kind, const value &left, const value &right, clang::QualType left_type,
                clang::QualType right_type, const clang::Expr &node);
  value compute_on_pointers(clang::BinaryOperatorKind kind, const pointer &left, const pointer &right,
                            clang::QualType type, const clang::Expr &node);
  value converted(const value &given, clang::QualType type, const clang::Stmt *node);
  pointer element(const pointer &address, const term *index, clang::QualType element_type);
  const term *truth_of(const value &given, const clang::Stmt *node);
  const term *as_size(const term *number);
  const term *size_of(clang::QualType type);
  std::optional<number_type> type_for(clang::QualType type);

  // objects.cpp: initialisation and destruction.
  void initialise(const pointer &address, clang::QualType type, const clang::Expr *initialiser);
  void initialise_list(const pointer &address, clang::QualType type, llvm::ArrayRef<clang::Expr *> parts,
                       const clang::Expr &list);
  void construct(const pointer &address, const clang::CXXConstructExpr &made);
  void initialise_members(const clang::CXXConstructorDecl &constructor);
  void destroy(const pointer &address, clang::QualType type, const clang::Stmt *node);
  void destroy_members(const pointer &address, const clang::CXXRecordDecl &record, const clang::Stmt *node);
  value evaluate_new(const clang::CXXNewExpr &made);
  void evaluate_delete(const clang::CXXDeleteExpr &deleted);
  pointer base_of(const pointer &address, const clang::CXXRecordDecl *derived, clang::QualType base, int direction = 1);

  // calls.cpp
  value evaluate_call(const clang::CallExpr &call, const pointer &result);
  value invoke(const invocation &call);
  value expand(const invocation &call, const clang::FunctionDecl &definition);
  std::vector<region> passed_as_copies(const invocation &call, const clang::FunctionDecl &definition, bool with_result);
  void bind_captures(const clang::CXXRecordDecl &closure);
  value number_argument(const invocation &call, std::size_t index);

  // Libraries: standard_library.cpp, vectors.cpp, cuda.cpp, sycl.cpp and portable.cpp.
  // Each returns nothing for a function that it does not model.
  std::optional<value> call_standard(const invocation &call);
  std::optional<value> call_c_memory(const invocation &call);
  std::optional<value> call_utility(const invocation &call);
  value call_harmless(const invocation &call);
  void run_callbacks(const invocation &call, const pointer &reached);
  void call_back(const invocation &call, const clang::FunctionDecl &callback, std::optional<pointer> self,
                 const pointer &reached);
  std::optional<value> call_vector(const invocation &call);
  void append_to_vector(const invocation &call, const term *count, clang::QualType element_type);
  void emplace_in_vector(const invocation &call, const term *count, const clang::CXXConstructorDecl &maker);
  void make_default_elements(const invocation &call, clang::QualType element_type);
  std::optional<value> compare_vectors(const invocation &call);
  void construct_vector(const invocation &call, clang::QualType element_type);
  void outdate_pointers(const pointer &vector);
  void resize_vector(const invocation &call, const term *count, clang::QualType element_type);
  std::optional<value> call_cuda(const invocation &call);
  void transfer_cuda(const invocation &call, llvm::StringRef name);
  void launch_cuda(const clang::CUDAKernelCallExpr &call);
  std::optional<value> call_sycl(const invocation &call);
  std::optional<value> call_sycl_value(const invocation &call);
  std::optional<value> call_sycl_command(const invocation &call);
  bool launch_sycl(const invocation &call);
  void launch_wrapped(const invocation &call, kernel_launch launch);
  step &emit_sycl_command(action kind, const invocation &call);
  std::vector<pointer> events_in(const invocation &call, std::size_t first);
  void count_in_groups(kernel_launch &launch, const invocation &call);
  std::optional<value> call_portable(const invocation &call);
  std::optional<value> call_portable_memory(const invocation &call, llvm::function_ref<pointer(pointer)> queue_of);
  std::optional<value> call_portable_command(const invocation &call, llvm::function_ref<pointer(pointer)> queue_of);
  value call_opaque(const invocation &call);

  // sycl_ranges.cpp and sycl_buffers.cpp, of which the same is true.
  std::optional<value> call_sycl_range(const invocation &call);
  value combine_ranges(const invocation &call, op operation);
  std::array<const term *, 3> extents_at(const pointer &range, int dimensions);
  const term *product_at(const pointer &range, int dimensions);
  std::optional<value> call_sycl_buffers(const invocation &call);
  std::optional<value> call_buffer(const invocation &call, clang::QualType type);
  std::optional<value> ask_size(const invocation &call, const pointer &range, clang::QualType type);
  void construct_buffer(const invocation &call, clang::QualType type);
  void construct_accessor(const invocation &call, const pointer &made, clang::QualType type, const pointer &buffer,
                          std::size_t first);
  const term *count_of_elements(const invocation &call, clang::QualType element_type);
  const term *place_in(const pointer &corner, const pointer &whole, clang::QualType type);
  void give_to_buffer(const pointer &data, const clang::Stmt *node);

  // claims.cpp: contracts in host code.
  std::optional<value> call_claim(const invocation &call);
  void emit_claim(const invocation &call, const term *code, kernel_launch given);
  void emit_exit_claim();

  // commands.cpp: what CUDA and SYCL have in common.
  pointer allocate(const invocation &call, space where, const term *size);
  value deliver(const invocation &call, const pointer &made);
  step &emit_for(action kind, const invocation &call);
  value release_allocation(const invocation &call, const pointer &address, bool blocking);
  void set_destination(step &command, const region &to);
  void finish_copy(step &copy, const region &to, const region &from);
  void finish_fill(step &fill, const region &to, const term *pattern);
  void add_arguments(kernel_launch &launch, unsigned parameter, std::int64_t offset, const pointer &address,
                     clang::QualType type, const clang::Stmt *node);
  void finish_launch(step &at, kernel_launch launch);
  value status(const invocation &call);

  program &model_;
  term_pool &terms_;
  definitions defined_;
  state now_;
  std::deque<frame> frames_;
  std::vector<cleanup> cleanups_;
  std::vector<destination> handlers_;
  std::map<unsigned, state> arrivals_; ///< by label, the paths that have jumped and not landed
  std::vector<step> *steps_ = nullptr;
  step discarded_; ///< what is emitted where nothing runs

  std::map<std::pair<unsigned, const void *>, object *> objects_;
  std::map<std::tuple<unsigned, const void *, const void *>, unsigned> chains_;
  std::map<std::pair<unsigned, const clang::Stmt *>, std::set<slot>> loop_variables_;
  llvm::DenseSet<const object *> volatile_; ///< objects that change without a step, so that nothing is remembered
  llvm::DenseSet<const term *> outcomes_;   ///< symbols that only say whether a call of a library succeeded
  llvm::DenseSet<const clang::Stmt *> overtaken_;
  std::vector<region> arriving_; ///< what those commands write, so that no number is remembered there
  llvm::StringMap<const clang::Stmt *> inputs_;
  llvm::DenseMap<const object *, const object *> namesakes_; ///< the holder that each allocation is named after
  llvm::DenseMap<const clang::FunctionDecl *, bool> structured_;
  std::map<const clang::FunctionDecl *, std::vector<const clang::FunctionDecl *>> found_;
  llvm::DenseMap<const term *, std::pair<std::int64_t, std::int64_t>> residues_; ///< each with its modulus
  open_block block_;
  std::size_t ways_ = 1; ///< how many copies there are of the running code, for the endings of loops before it
  region last_read_;
  step *group_ = nullptr; ///< in a SYCL command group: the queue, the event and the dependencies so far
  unsigned labels_ = 0;
  unsigned exposures_ = 0;
  unsigned nesting_ = 0;
  std::size_t work_ = 0;
  bool met_foreign_code_ = false, has_pointers_as_bytes_ = false;
  bool unfolds_;

  /// Past this much work, or this depth of syntax, the model is given up.
  static constexpr std::size_t most_work = 3'000'000;
  static constexpr unsigned deepest_nesting = 600;

  frame &here() { return frames_.back(); }
  const clang::ASTContext &context() { return *here().context; }
  [[nodiscard]] bool exhausted() const { return work_ > most_work; }
};

/// An expression without the nodes around it that only matter to the compiler.
const clang::Expr *unwrapped(const clang::Expr *expression);

/// Where a number is kept, for a change. Null if there is none.
const term **number_at(state &now, slot where);

/// Whether a library's class keeps no pointer to its user's memory, and calls none of its user's code.
bool is_self_contained(const clang::CXXRecordDecl &record);

/// Removes the steps that no user of the model needs, and numbers and links the rest.
void tidy(program &model);

} // namespace sheath::host

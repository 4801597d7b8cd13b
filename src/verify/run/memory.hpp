// The memory of a run. It is sparse: only the pages that are touched exist.
#pragma once

#include "verify/run/code.hpp"
#include "verify/witness.hpp"

#include <deque>

namespace sheath::verify::run {

/// Who has a copy of their own.
enum class sharing { launch, group, item };

struct object {
  const llvm::Value *base = nullptr;
  sharing shared_by = sharing::launch;
  std::optional<std::uint64_t> bytes{};
  const witness_object *given = nullptr;
  bool is_indirect = false;                    ///< `base` only holds a pointer to it
  std::map<std::int64_t, value> initialiser{}; ///< its bytes that are not zero
  bool is_hidden = false;                      ///< all its bytes start as unknown

  bool contains(std::int64_t offset, std::uint64_t size) const {
    return offset >= 0 && (!bytes || (size <= *bytes && static_cast<std::uint64_t>(offset) <= *bytes - size));
  }
};

/// A byte of one copy of an object.
struct address {
  object_id object = 0;
  std::uint32_t owner = 0; ///< the number of the group or work-item whose copy it is
  std::int64_t offset = 0;
};

class memory {
public:
  memory(const witness &given, const llvm::DataLayout &layout) : given_(given), layout_(layout) {}

  /// The object of a global variable or an `alloca`.
  object_id object_of(const llvm::Value &variable);
  /// The object that an argument points to, or that holds its bytes.
  object_id object_of(const llvm::Argument &argument, const ir::parameter &parameter);
  /// Null if there is no such object.
  const object *find(object_id id) const { return id != 0 && id <= objects_.size() ? &objects_[id - 1] : nullptr; }

  value read(address from, scalar_type type);
  /// As `read`. Where the witness leaves a pointer in global memory open, it points to a buffer of its own.
  value read_pointer(address from);
  void write(address to, unsigned bytes, value content);

  /// A number that the race detector keeps for the aligned word at `place`. It starts as zero.
  std::uint32_t &history_of(address place) { return page_at(place).history[(place.offset & (page_size - 1)) / 4]; }

  /// Says in a fault which memory is meant.
  fault located(fault found, address place) const;

  bool is_full() const { return pages_.size() > most_pages; }

private:
  static constexpr std::int64_t page_size = 64;
  static constexpr std::size_t most_pages = 1 << 19;

  struct page {
    std::array<std::uint8_t, page_size> bytes{};
    std::uint64_t unknown = 0; ///< a bit for each byte
    std::uint64_t used = 0;    ///< the same, for those that were read or written
    std::array<std::uint32_t, page_size / 4> history{};
  };

  object_id add(object made);
  void set_initial(object_id id, std::uint64_t offset, unsigned bytes, value content);
  object_id object_of(const witness_object &given, const llvm::Value *base, sharing shared_by);
  void read_initialiser(object_id id, const llvm::Constant &initialiser);
  page &page_at(address place);

  const witness &given_;
  const llvm::DataLayout &layout_;
  std::deque<object> objects_;
  llvm::DenseMap<const void *, object_id> ids_; ///< by variable, or by the witness's object
  std::deque<page> pages_;
  llvm::DenseMap<std::pair<std::uint64_t, std::int64_t>, page *> page_table_;
};

} // namespace sheath::verify::run

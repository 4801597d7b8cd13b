// The parameters that each device function gains, and the new names.
#pragma once

#include "rewrite/migrate/facts.hpp"

namespace sheath::rewrite::migrate {

struct storage_names {
  std::string parameter{}; ///< in device functions
  std::string buffer{};    ///< for a device variable, the host's USMBuffer; for local memory, the accessor
};

class plan {
public:
  /// Takes the facts, and passes each function's needs on to its callers.
  explicit plan(facts gathered);

  /// The needs of every function that shares text with this one, and of all that they call.
  const function &needs(const std::string &key) const;

  const storage &storage_of(const std::string &key) const { return known.storages.at(key); }
  const storage_names &names_of(const std::string &key) const { return storage_names_.at(key); }

  /// A name that the program does not use, and that no earlier call gave.
  std::string fresh(const std::string &wanted);

  /// The new parameters of a function, as it declares them or as a caller names them.
  std::vector<std::string> parameters(const function &of) const;
  std::vector<std::string> arguments(const function &of) const;

  /// The same arguments for a call by the host, where a device variable is its own declaration.
  std::vector<std::string> host_arguments(const function &of) const;

  facts known;
  std::set<std::string> macros_in_the_way;
  std::vector<edit> symbol_notes; ///< wanted only if the host finds a device variable at run time
  bool finds_symbols = false;
  std::string item;
  std::string handler;

private:
  void merge_functions();
  void propagate();
  void let_ask_for_item(function &without_parameters);
  void name_storages();

  std::map<std::string, function> merged_;
  std::map<std::string, storage_names> storage_names_;
};

/// With the arguments of a variable template.
std::string name_of_instance(const storage &variable);

/// The element type of the accessor that holds a `__shared__` variable.
std::string local_type(const storage &local);

/// Where a kernel holds several instances of the variable, the call on that memory that picks one instance's part.
std::string part_selector(const storage &local);

} // namespace sheath::rewrite::migrate

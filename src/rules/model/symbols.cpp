#include "rules/model/symbols.hpp"

#include "host/syntax.hpp"

namespace sheath::rules {

void check_symbol_address(const subject &program, const step &command, const host::pointer &address,
                          const clang::Expr *written, findings &out) {
  // The model gives both addresses as one, so where the program asks for a true one, only the text can tell them apart.
  const auto asks_for_address = [](const site<clang::CallExpr> &call) {
    return host::callee_name(*call.node) == "cudaGetSymbolAddress";
  };
  for (const host::target &place : address.targets) {
    const auto names_it = [&](const clang::Stmt &node) {
      const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&node);
      return name != nullptr && name->getDecl()->getCanonicalDecl() == place.base->variable->getCanonicalDecl();
    };
    if (place.base->kind == host::storage::global && place.base->where == host::space::device &&
        ((written != nullptr && names_it(*host::bare(written))) ||
         llvm::none_of(program.code.all<clang::CallExpr>(), asks_for_address)))
      out.add(address.only() != nullptr, program.place_of(command),
              "on the host, the name " + quoted_name(place) +
                  " does not give that variable's address on the device; get it from cudaGetSymbolAddress");
  }
}

} // namespace sheath::rules

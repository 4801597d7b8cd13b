#include "driver/device_records.hpp"

#include "codegen/image.hpp"

#include <sheath/abi/launch.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/SHA256.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace sheath::driver {
namespace {

constexpr llvm::StringLiteral section_name = ".sheath.device";

/// Every field, in one order for writing and reading. A new field of these types fails to compile until it is here.
template <class Archive>
void transfer(Archive &archive, device_record &record) {
  auto &[exports, imports, kernels, kernel_symbols, bitcode] = record.part;
  archive.text(record.image_symbol);
  archive.number(record.optimisation, record.has_guards);
  archive.text(bitcode);
  for (std::set<std::string> *names : {&exports, &imports}) {
    std::vector<std::string> listed(names->begin(), names->end());
    archive.list(listed, [&](std::string &name) { archive.text(name); });
    names->insert(listed.begin(), listed.end());
  }
  archive.list(kernel_symbols, [&](std::string &symbol) { archive.text(symbol); });
  archive.list(kernels, [&](ir::kernel &kernel) {
    auto &[function, name, where, parameters, closure_size, required_items, max_items] = kernel;
    archive.text(name);
    archive.text(where.file);
    archive.number(where.line, where.column, closure_size, max_items);
    std::array<std::uint32_t, 3> items = required_items.value_or(std::array<std::uint32_t, 3>{});
    archive.number(items[0], items[1], items[2]);
    required_items = items[0] == 0 ? std::nullopt : std::optional(items);
    archive.list(parameters, [&](ir::parameter &parameter) {
      auto &[spelling, kind, closure_offset, size, element_size, is_signed, extent] = parameter;
      archive.text(spelling);
      archive.number(kind, closure_offset, size, element_size, is_signed);
      archive.list(extent, [&](unsigned &index) { archive.number(index); });
    });
  });
}

struct writer {
  llvm::raw_ostream &out;

  template <class... Numbers>
  void number(const Numbers &...values) {
    (llvm::encodeULEB128(static_cast<std::uint64_t>(values), out), ...);
  }
  void text(const std::string &value) {
    number(value.size());
    out << value;
  }
  template <class T, class Each>
  void list(std::vector<T> &values, Each each) {
    number(values.size());
    llvm::for_each(values, each);
  }
};

struct reader {
  llvm::DataExtractor data;
  llvm::DataExtractor::Cursor cursor{0};

  template <class... Numbers>
  void number(Numbers &...values) {
    ((values = static_cast<Numbers>(data.getULEB128(cursor))), ...);
  }
  void text(std::string &value) { value = data.getBytes(cursor, data.getULEB128(cursor)); }
  template <class T, class Each>
  void list(std::vector<T> &values, Each each) {
    for (std::uint64_t count = data.getULEB128(cursor); count > 0 && cursor; --count)
      each(values.emplace_back());
  }
};

void add_stand_in(llvm::GlobalVariable &declared, const std::string &symbol) {
  llvm::Module &host = *declared.getParent();
  auto *type = llvm::ArrayType::get(llvm::Type::getInt8Ty(host.getContext()), sizeof(abi::image));
  auto *stand_in = new llvm::GlobalVariable(host, type, false, llvm::GlobalValue::WeakAnyLinkage,
                                            llvm::Constant::getNullValue(type), symbol);
  stand_in->setVisibility(llvm::GlobalValue::HiddenVisibility);
  stand_in->setAlignment(llvm::Align::Of<abi::image>());
  declared.replaceAllUsesWith(stand_in);
  declared.eraseFromParent();
}

} // namespace

void add_record(const frontend::device_part &part, unsigned optimisation, bool has_guards, llvm::Module &host) {
  device_record record{.part = part, .optimisation = optimisation, .has_guards = has_guards};
  if (llvm::GlobalVariable *declared = host.getNamedGlobal(codegen::image_symbol); declared && part.is_incomplete()) {
    record.image_symbol =
        codegen::image_symbol.str() + "_" + llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(part.bitcode)));
    add_stand_in(*declared, record.image_symbol);
  }
  // The host code may never call these, and the linker must still take their objects from an archive.
  for (const std::string &symbol : part.imports)
    if (host.getNamedValue(symbol) == nullptr || host.getNamedValue(symbol)->isDeclaration())
      host.appendModuleInlineAsm(".globl \"" + symbol + "\"");

  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  writer archive{out};
  archive.number(abi::version);
  transfer(archive, record);
  llvm::Constant *contents = llvm::ConstantDataArray::getString(host.getContext(), bytes, false);
  auto *stored = new llvm::GlobalVariable(host, contents->getType(), true, llvm::GlobalValue::PrivateLinkage, contents);
  stored->setSection(section_name);
  stored->setAlignment(llvm::Align(1));
  llvm::appendToUsed(host, stored);
}

llvm::Expected<std::vector<device_record>> read_records(llvm::StringRef path) {
  const auto file = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(path));
  std::vector<device_record> found;
  if (!file)
    return found;
  for (const llvm::object::SectionRef &section : file->getBinary()->sections()) {
    if (llvm::expectedToOptional(section.getName()) != section_name)
      continue;
    reader archive{llvm::DataExtractor(llvm::expectedToOptional(section.getContents()).value_or(""), true, 8)};
    std::uint32_t version = abi::version;
    while (archive.cursor && !archive.data.eof(archive.cursor) && version == abi::version) {
      archive.number(version);
      transfer(archive, found.emplace_back());
    }
    if (llvm::errorToBool(archive.cursor.takeError()) || version != abi::version)
      return report::refusal("input.unreadable",
                             "an object of this link comes from another version of sheath++; compile it again");
  }
  return found;
}

} // namespace sheath::driver

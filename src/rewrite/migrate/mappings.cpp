#include "rewrite/migrate/mappings.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace sheath::rewrite::migrate {
namespace {

struct family {
  llvm::StringRef prefixes; ///< separated by spaces
  llvm::StringRef name;
  llvm::StringRef advice;
};

constexpr llvm::StringLiteral write_a_kernel = "write the operation as a kernel, or on the host";

constexpr family libraries[] = {
    {"cublas CUBLAS", "cuBLAS", write_a_kernel},
    {"cudnn CUDNN", "cuDNN", write_a_kernel},
    {"cufft CUFFT", "cuFFT", write_a_kernel},
    {"curand CURAND", "cuRAND", write_a_kernel},
    {"cusparse CUSPARSE", "cuSPARSE", write_a_kernel},
    {"cusolver CUSOLVER", "cuSOLVER", write_a_kernel},
    {"thrust", "Thrust", write_a_kernel},
    {"cub/", "CUB", write_a_kernel},
    {"nccl", "NCCL", "use one device"},
    {"nppi npps npp.h", "NPP", write_a_kernel},
    {"nvrtc", "NVRTC", "compile the kernel ahead of time"},
    {"nvcuda mma.h", "the tensor cores' interface", write_a_kernel},
};

constexpr family features[] = {
    {"tex surf cudaTexture cudaCreateTexture cudaDestroyTexture cudaResource cudaArray cudaMallocArray cudaFreeArray "
     "cudaChannel cudaCreateChannel cudaSurface cudaCreateSurface cudaFilterMode cudaAddressMode cudaReadMode",
     "surfaces, and of textures other than plain ones of one or two dimensions", "read ordinary device memory"},
    {"cudaGraph cudaStreamBeginCapture cudaStreamEndCapture cudaStreamCapture", "graphs",
     "launch the kernels directly"},
    {"cudaLaunchCooperative this_grid grid_group", "barriers across the grid", "split the kernel at the barrier"},
    {"cudaLaunchKernel", "launches through a pointer", "launch with <<<...>>>"},
    {"cudaLaunchHostFunc cudaStreamAddCallback", "host callbacks", "wait for the stream, then call the function"},
    {"clock", "the device's clock", "measure the time on the host"},
    {"__activemask", "the set of lanes that happen to run together", "compute the mask with __ballot_sync"},
    {"__shfl __ballot __any __all", "a mask of the lanes that take part", "use the _sync form"},
    {"coalesced_threads", "the set of lanes that happen to run together", "use a tile"},
    {"malloc free", "allocation in a kernel", "allocate on the host, and pass the memory"},
};

const family *family_of(llvm::StringRef name, llvm::ArrayRef<family> families) {
  const auto *found = llvm::find_if(families, [&](const family &each) {
    return llvm::any_of(llvm::split(each.prefixes, ' '),
                        [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
  });
  return found == families.end() ? nullptr : found;
}

const std::vector<mapping_table> &tables() {
  static const std::vector<mapping_table> all = [] {
    std::vector<mapping_table> both = host_mappings();
    llvm::append_range(both, device_mappings());
    return both;
  }();
  return all;
}

} // namespace

llvm::ArrayRef<found_mapping> mappings_of(llvm::StringRef name) {
  static const auto index = [] {
    llvm::StringMap<std::vector<found_mapping>> by_name;
    for (const mapping_table &table : tables())
      for (const mapping &row : table.rows)
        by_name[row.cuda].push_back({&row, table.reason});
    return by_name;
  }();
  const auto found = index.find(name);
  return found == index.end() ? llvm::ArrayRef<found_mapping>() : llvm::ArrayRef(found->second);
}

llvm::StringRef library_of(llvm::StringRef name) {
  const family *found = family_of(name == "cub" ? "cub/" : name, libraries);
  return found == nullptr ? "" : found->name;
}

std::string advice_for(llvm::StringRef name) {
  const std::string quoted = "'" + name.str() + "' ";
  if (const family *library = family_of(name == "cub" ? "cub/" : name, libraries))
    return quoted + "belongs to " + library->name.str() + ", which SYCL lacks; " + library->advice.str();
  if (const family *feature = family_of(name, features))
    return quoted + "cannot be translated, for lack of " + feature->name.str() + "; " + feature->advice.str();
  return quoted + "has no translation to SYCL; use what `sheath migrate --mappings` lists instead";
}

std::string translate_type(llvm::StringRef type) {
  const auto in_word = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  std::string result;
  while (!type.empty()) {
    const llvm::StringRef word = in_word(type.front()) ? type.take_while(in_word) : type.take_front();
    const auto rows = mappings_of(word);
    const bool renamed = !rows.empty() && rows.front().row->how == form::name && !result.ends_with("::");
    result += renamed ? llvm::StringRef(rows.front().row->text) : word;
    type = type.drop_front(word.size());
  }
  return result;
}

std::string mapping_tables() {
  std::string text;
  for (const mapping_table &table : tables()) {
    text += "\n## " + table.title.str() + "\n\n| CUDA | SYCL |\n| --- | --- |\n";
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      const mapping &row = table.rows[i];
      text += "| `" + row.cuda + "`";
      for (; i + 1 < table.rows.size() && table.rows[i + 1].text == row.text; ++i)
        text += ", `" + table.rows[i + 1].cuda + "`";
      text += row.text.empty() ? " | nothing |\n" : " | `" + row.text + "` |\n";
    }
  }
  return text;
}

} // namespace sheath::rewrite::migrate

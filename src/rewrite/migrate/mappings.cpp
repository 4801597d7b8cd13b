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
    {"nvjpeg NVJPEG", "nvJPEG", "decode on the host"},
    {"cutensor CUTENSOR", "cuTENSOR", write_a_kernel},
    {"cutlass", "CUTLASS", write_a_kernel},
    {"NvInfer nvinfer", "TensorRT", write_a_kernel},
    {"nvml NVML_", "NVML", "leave the question out"},
    {"cuda/", "libcu++", "use atomicAdd and its kin, __syncthreads and plain copies"},
    {"nvrtc", "NVRTC", "compile the kernel ahead of time"},
    {"nvcuda mma.h", "the tensor cores' interface", write_a_kernel},
};

constexpr family features[] = {
    {"cudaMipmapped cudaMallocMipmapped cudaGetMipmapped cudaFreeMipmapped cudaResourceTypeMipmapped cudaResourceView "
     "tex1DLod tex2DLod tex3DLod tex1DGrad tex2DGrad tex3DGrad texCubemapLod texCubemapGrad",
     "mipmaps and views of textures", "use a texture for each level"},
    {"cudaGraphConditional cudaGraphCond cudaGraphSetConditional cudaGraphNodeTypeConditional",
     "graphs that kernels steer", "decide on the host"},
    {"cudaGraphics cudaGL cudaEGL cudaD3D cudaVDPAU cudaExternal cudaImportExternal",
     "memory that is shared with graphics or another interface", "copy through host memory"},
    {"cudaIpc cudaEventInterprocess cudaMemPoolExport cudaMemPoolImport", "memory that is shared between processes",
     "copy through host memory"},
    {"cudaLaunchCooperative", "barriers across the grid", "split the kernel at the barrier"},
    {"cudaLaunchKernelEx cudaLaunchConfig cudaLaunchAttribute", "attributes of a launch", "launch with <<<...>>>"},
    {"CUd CUc CUm CUf CUr CUs CUe CU_ CUDA_SUCCESS CUDA_ERROR cuInit cuCtx cuDevice cuMem cuModule cuLaunch cuStream "
     "cuEvent cuFunc cuGet cuLink cuTex cuArray",
     "the driver API", "call the runtime API"},
    {"malloc free", "allocation in a kernel", "allocate on the host, and pass the memory"},
};

const family *family_of(llvm::StringRef name, llvm::ArrayRef<family> families) {
  const auto *found = llvm::find_if(families, [&](const family &each) {
    return llvm::any_of(llvm::split(each.prefixes, ' '),
                        [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
  });
  return found == families.end() ? nullptr : found;
}

/// These namespaces have the names of their headers' folders.
const family *library_family(llvm::StringRef name) {
  return family_of(name == "cub" ? "cub/" : name == "cuda" ? "cuda/" : name, libraries);
}

const std::vector<mapping_table> &tables() {
  static const std::vector<mapping_table> all = [] {
    std::vector<mapping_table> joined;
    for (const auto some : {host_mappings, query_mappings, graph_mappings, texture_mappings, device_mappings})
      llvm::append_range(joined, some());
    return joined;
  }();
  return all;
}

using row_index = llvm::StringMap<std::vector<found_mapping>>;

void add_to_index(const mapping_table &table, row_index &by_name) {
  for (const mapping &row : table.rows)
    by_name[row.cuda].push_back({&row, table.reason});
}

} // namespace

void add_names(std::vector<mapping> &rows, llvm::StringRef prefix, llvm::StringRef list, llvm::StringRef around) {
  const auto [before, after] = around.split('$');
  for (const llvm::StringRef each : llvm::split(list, ' ')) {
    const auto [name, text] = each.split('=');
    rows.push_back({(prefix + name).str(), form::name, (before + text + after).str()});
  }
}

void add_hints(std::vector<mapping> &rows, llvm::StringRef list) {
  for (const llvm::StringRef each : llvm::split(list, ' '))
    rows.push_back({each.str(), form::ignored});
}

llvm::ArrayRef<found_mapping> mappings_of(llvm::StringRef name) {
  static const auto index = [] {
    row_index by_name;
    for (const mapping_table &table : tables())
      if (table.applies == nullptr)
        add_to_index(table, by_name);
    return by_name;
  }();
  const auto found = index.find(name);
  return found == index.end() ? llvm::ArrayRef<found_mapping>() : llvm::ArrayRef(found->second);
}

llvm::ArrayRef<found_mapping> mappings_of(llvm::StringRef name, const llvm::StringSet<> &words) {
  static const auto special = [] {
    std::vector<std::pair<const mapping_table *, row_index>> each;
    for (const mapping_table &table : tables())
      if (table.applies != nullptr)
        add_to_index(table, each.emplace_back(&table, row_index()).second);
    return each;
  }();
  for (const auto &[table, index] : special)
    if (const auto found = index.find(name); found != index.end() && table->applies(words))
      return found->second;
  return mappings_of(name);
}

llvm::StringRef library_of(llvm::StringRef name) {
  const family *found = library_family(name);
  return found == nullptr ? "" : found->name;
}

bool is_known_to_be_refused(llvm::StringRef name) { return family_of(name, features) != nullptr; }

std::string advice_for(llvm::StringRef name) {
  const std::string quoted = "'" + name.str() + "' ";
  if (const family *library = library_family(name))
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

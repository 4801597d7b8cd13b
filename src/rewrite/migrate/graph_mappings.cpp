// Graphs, and what other calls become in a program that has them.
#include "rewrite/migrate/mappings.hpp"

namespace sheath::rewrite::migrate {
namespace {

using enum form;

std::vector<mapping> graphs() {
  std::vector<mapping> rows = {
      {"cudaStreamBeginCapture", call, "sheath::graphs::begin_capture($0)", 2, 2},
      {"cudaStreamGetCaptureInfo", call, "sheath::graphs::capture_state($*)", 2, 3},
      {"cudaGraphInstantiate", call, "sheath::graphs::instantiate($0-1)", 2, 5},
      {"cudaGraphInstantiateWithFlags", call, "sheath::graphs::instantiate($0-1)", 2, 3},
  };
  add_names(rows, "cuda",
            "Graph_t=graph GraphExec_t=executable GraphNode_t=node GraphCreate=create GraphDestroy=destroy "
            "GraphExecDestroy=destroy GraphClone=clone GraphLaunch=run GraphExecUpdate=update "
            "GraphExecUpdateResultInfo=update_report GraphGetNodes=list_nodes GraphNodeGetType=kind_of "
            "StreamEndCapture=end_capture StreamIsCapturing=capture_state StreamCaptureStatus=capture_status "
            "StreamCaptureStatusNone=not_capturing StreamCaptureStatusActive=capturing "
            "StreamCaptureStatusInvalidated=capture_invalid",
            "sheath::graphs::$");
  add_names(
      rows, "cudaGraphNodeType",
      "=node_kind Kernel=kernel_node Memcpy=copy_node Memset=fill_node Host=host_node Graph=child_node "
      "Empty=empty_node WaitEvent=follow_node EventRecord=record_node MemAlloc=allocation_node MemFree=release_node",
      "sheath::graphs::$");
  add_names(rows, "cudaStreamCaptureMode", "=int Global=0 ThreadLocal=1 Relaxed=2");
  add_names(rows, "cudaGraphExecUpdate",
            "Result=int Success=0 Error=1 ErrorTopologyChanged=2 ErrorNodeTypeChanged=3 ErrorFunctionChanged=4 "
            "ErrorParametersChanged=5 ErrorNotSupported=6");
  add_names(rows, "cudaGraphInstantiateFlag", "AutoFreeOnLaunch=1U UseNodePriority=8U");
  add_hints(rows, "cudaGraphUpload cudaDeviceGraphMemTrim");
  return rows;
}

std::vector<mapping> nodes() {
  std::vector<mapping> rows = {
      {"cudaGraphAddMemcpyNode1D", call, "sheath::nodes::add($0-3, sheath::nodes::copy($4-6))", 8, 8},
      {"cudaGraphMemcpyNodeSetParams1D", call, "sheath::nodes::change($0, sheath::nodes::copy($1-3))", 5, 5},
      {"cudaGraphExecMemcpyNodeSetParams1D", call, "sheath::nodes::change($0-1, sheath::nodes::copy($2-4))", 6, 6},
      {"cudaGraphAddEmptyNode", call, "sheath::nodes::add($0-3, sheath::nodes::nothing())", 4, 4},
      {"cudaGraphAddChildGraphNode", call, "sheath::nodes::add($0-3, sheath::nodes::child($4))", 5, 5},
      {"cudaGraphAddEventRecordNode", call, "sheath::nodes::add($0-3, sheath::nodes::record($4))", 5, 5},
      {"cudaGraphAddEventWaitNode", call, "sheath::nodes::add($0-3, sheath::nodes::follow($4))", 5, 5},
      {"cudaGraphAddMemAllocNode", call, "sheath::nodes::add($0-3, sheath::graph_memory::allocation($4))", 5, 5},
      {"cudaGraphAddMemFreeNode", call, "sheath::nodes::add($0-3, sheath::graph_memory::release($4))", 5, 5},
      {"cudaMemAllocNodeParams", name, "sheath::graph_memory::description"},
  };
  using pair = std::pair<std::string, std::string>;
  for (const auto &[kind, maker] :
       {pair{"Kernel", "kernel"}, {"Memcpy", "copy"}, {"Memset", "fill"}, {"Host", "host"}}) {
    const std::string work = "sheath::nodes::" + maker;
    rows.push_back({"cudaGraphAdd" + kind + "Node", call, "sheath::nodes::add($0-3, " + work + "($4))", 5, 5});
    rows.push_back({"cudaGraph" + kind + "NodeSetParams", call, "sheath::nodes::change($0, " + work + "($1))", 2, 2});
    rows.push_back(
        {"cudaGraphExec" + kind + "NodeSetParams", call, "sheath::nodes::change($0-1, " + work + "($2))", 3, 3});
  }
  add_names(rows, "cuda",
            "KernelNodeParams=kernel_description MemsetParams=fill_description HostNodeParams=host_description "
            "GraphAddDependencies=connect GraphNodeSetEnabled=enable",
            "sheath::nodes::$");
  return rows;
}

std::vector<mapping> captured() {
  return {
      {"cudaMemcpyAsync", command, "sheath::copy_async($0-2)", 4, 4},
      {"cudaMemcpyAsync", call, "sheath::captured::copy_async($0-2, $4)", 5, 5},
      {"cudaMemcpyToSymbolAsync", command, "sheath::copy_async($V0, $1-2)", 3, 3},
      {"cudaMemcpyToSymbolAsync", command, "sheath::copy_async($V0+3, $1-2)", 4, 5},
      {"cudaMemcpyToSymbolAsync", call, "sheath::captured::copy_async($V0+3, $1-2, $5)", 6, 6},
      {"cudaMemcpyFromSymbolAsync", command, "sheath::copy_async($0, $V1, $2)", 3, 3},
      {"cudaMemcpyFromSymbolAsync", command, "sheath::copy_async($0, $V1+3, $2)", 4, 5},
      {"cudaMemcpyFromSymbolAsync", call, "sheath::captured::copy_async($0, $V1+3, $2, $5)", 6, 6},
      {"cudaMemcpy2DAsync", call, "sheath::copy_rows_async($0-5)", 7, 7},
      {"cudaMemcpy2DAsync", call, "sheath::captured::copy_rows($0-5, $7)", 8, 8},
      {"cudaMemcpy3DAsync", name, "sheath::captured::copy_box"},
      {"cudaMemsetAsync", name, "sheath::captured::fill"},
      {"cudaMemset2DAsync", name, "sheath::captured::fill_rows"},
      {"cudaLaunchHostFunc", name, "sheath::captured::call_on_host"},
      {"cudaEventRecord", name, "sheath::captured::record"},
      {"cudaEventRecordWithFlags", name, "sheath::captured::record"},
      {"cudaStreamWaitEvent", call, "sheath::captured::follow($0-1)", 2, 3},
  };
}

std::vector<mapping> graph_memory() {
  return {
      {"cudaMallocAsync", call, "sheath::graph_memory::allocate_in($0-2)", 3, 3},
      {"cudaMallocAsync", call, "sheath::graph_memory::allocate_in($0-1, $3)", 4, 4},
      {"cudaMallocFromPoolAsync", call, "sheath::graph_memory::allocate_in($0-1, $3)", 4, 4},
      {"cudaFreeAsync", name, "sheath::graph_memory::free_in"},
      {"cudaFree", name, "sheath::graph_memory::free"},
  };
}

bool has_graph_memory(const llvm::StringSet<> &words) {
  return words.contains("cudaGraphAddMemAllocNode") ||
         (captures_graphs(words) && (words.contains("cudaMallocAsync") || words.contains("cudaMallocFromPoolAsync")));
}

} // namespace

bool captures_graphs(const llvm::StringSet<> &words) { return words.contains("cudaStreamBeginCapture"); }

std::vector<mapping_table> graph_mappings() {
  return {
      {"Graphs", "a graph is a list of commands, which are submitted each time that it runs", graphs()},
      {"Nodes of graphs", "a node is a command that holds its arguments", nodes()},
      {"In a program that captures graphs", "a graph may take this command", captured(), captures_graphs},
      {"In a program whose graphs allocate", "a graph may own this memory", graph_memory(), has_graph_memory},
  };
}

} // namespace sheath::rewrite::migrate

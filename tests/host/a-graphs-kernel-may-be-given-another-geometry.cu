// RUN: exits 3 sheath verify %s | FileCheck %s
// CHECK: fill ({{.*}}): race unknown
__global__ void fill(int *out) { *out = threadIdx.x; }

int main() {
  int *out = nullptr;
  cudaMalloc(&out, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 1, 0, stream>>>(out);
  cudaStreamEndCapture(stream, &graph);

  cudaGraphNode_t node;
  size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  cudaKernelNodeParams launch;
  cudaGraphKernelNodeGetParams(node, &launch);
  launch.blockDim = 32;
  cudaGraphKernelNodeSetParams(node, &launch);
}

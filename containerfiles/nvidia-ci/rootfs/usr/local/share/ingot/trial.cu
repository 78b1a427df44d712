#include <cstdio>

__device__ int result;
__global__ void square(int value) { result = value * value; }

int main() {
  int found = 0;
  square<<<1, 1>>>(7);
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaMemcpyFromSymbol(&found, result, sizeof found);
  if (status != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::printf("the GPU says that 7 x 7 = %d\n", found);
  return status != cudaSuccess;
}

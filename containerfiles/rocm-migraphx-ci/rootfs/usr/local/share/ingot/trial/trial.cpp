#include <cstdio>
#include <hip/hip_runtime_api.h>
#include <migraphx/migraphx.hpp>

int main() {
  migraphx::program program;
  std::printf("linked against MIGraphX and HIP: %s\n", hipGetErrorName(hipSuccess));
}

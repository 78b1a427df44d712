# Proven: built with dnf from stand-in packages. Never built from AMD's repository or run on a GPU
version: 1
name: rocm-migraphx-ci
description: AlmaLinux 9 with ROCm and MIGraphX, to build ONNX Runtime's provider with no GPU and test it with one
extends: [parts/almalinux-ci, parts/rocm]

packages:
  - migraphx
  - migraphx-devel
  - hip-devel
  # MIGraphX's CMake package needs these three, but its RPM does not depend on them.
  - miopen-hip-devel
  - rocblas-devel
  - hipblaslt-devel
  - gcc-c++
  - make
  - cmake
  - patch
  - python3.12
  - python3.12-devel
  - python3.12-pip
  - python3.12-numpy

# Applies when a profile that extends this one uses "pip".
python: {interpreter: python3.12, basePackages: true}

run:
  - dnf -y upgrade && dnf clean all
  # ONNX Runtime's build calls python3, and needs at least 3.10. dnf keeps using Python 3.9.
  - ln -s /usr/bin/python3.12 /usr/local/bin/python3

# A test project that finds and links the same CMake targets as ONNX Runtime's provider.
files:
  /usr/local/share/ingot/trial/CMakeLists.txt:
    text: |
      cmake_minimum_required(VERSION 3.21)
      project(trial C CXX)
      set(CMAKE_CXX_STANDARD 17)
      find_package(hip REQUIRED)
      find_package(migraphx REQUIRED)
      add_executable(trial trial.cpp)
      target_link_libraries(trial PRIVATE migraphx::c hip::host)
  /usr/local/share/ingot/trial/trial.cpp:
    text: |
      #include <cstdio>
      #include <hip/hip_runtime_api.h>
      #include <migraphx/migraphx.hpp>

      int main() {
        migraphx::program program;
        std::printf("linked against MIGraphX and HIP: %s\n", hipGetErrorName(hipSuccess));
      }

policy:
  denyPackages: ["conda*", "anaconda-*", "miniconda*"]
  denyRepositories: [defaults, universe, multiverse, unsigned]
  denyPaths: ["/opt/*conda*", "/**/conda-meta"]

checks:
  policy: {timeout: 5m}
  migraphx-links:
    type: command
    timeout: 3m
    stdout: ^linked
    run: |
      work=$(mktemp -d)
      trap 'rm -rf "$work"' EXIT
      cmake -S /usr/local/share/ingot/trial -B "$work" -DCMAKE_PREFIX_PATH=/opt/rocm >/dev/null
      cmake --build "$work" >/dev/null
      "$work/trial"
  migraphx-driver: {type: command, run: migraphx-driver --version, stdout: "^MIGraphX Version: "}
  cmake: {type: command, run: cmake --version, stdout: '^cmake version (3\.(2[89]|[3-9]\d)|[4-9])\.'}
  python3: {type: command, run: python3 --version, stdout: '^Python 3\.[1-9]\d'}
  # MIGraphX compiles its own kernels at run time, but rocBLAS ships prebuilt ones for each GPU architecture.
  mi300x-kernels: {type: command, run: ls /opt/rocm/lib/rocblas/library/*gfx942*}
  v710-kernels: {type: command, run: ls /opt/rocm/lib/rocblas/library/*gfx1101*}
  migraphx: {type: migraphx, needs: rocminfo, timeout: 5m}
  framework: {type: framework, needs: rocminfo, timeout: 5m}

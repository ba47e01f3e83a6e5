cmake_minimum_required(VERSION 3.20)
# Pip's build backend sets this; see pyproject.toml.
if(SKBUILD)
  include(cmake/wheel/Toolchain.cmake)
endif()
project(CudaTidy VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Linter for CUDA, built on clang-tidy")

option(CUDA_TIDY_PLUGIN_ONLY "Build the plugin alone, without the programs and the tests" OFF)
option(CUDA_TIDY_CLANGD "Build cuda-clangd, where clangd's libraries are there" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Clang's headers take longer to compile than our code does, so sources are
# compiled in batches. A larger one would slow the build after an edit.
option(CMAKE_UNITY_BUILD "Compile the sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -fno-exceptions)
endif()

set(CMAKE_INSTALL_DOCDIR share/doc/cuda-tidy CACHE STRING "Folder of the manual")
include(GNUInstallDirs)
include(cmake/Llvm.cmake)
if(SKBUILD)
  include(cmake/wheel/StaticLlvm.cmake)
endif()
add_subdirectory(checks)
# Outside the checks, a run spends its time in clang's libraries.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(NOT CUDA_TIDY_PLUGIN_ONLY)
  if(NOT SKBUILD)
    # The programs prefer an LLVM that is installed in the same prefix.
    file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    list(APPEND CMAKE_INSTALL_RPATH $ORIGIN/${libraries} ${LLVM_LIBDIR})
  endif()
  # Otherwise CMake pads the path with empty entries, which name the current folder.
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
  add_subdirectory(tools/cuda-tidy)
  if(CUDA_TIDY_CLANGD)
    add_subdirectory(tools/cuda-clangd)
  endif()
  if(NOT SKBUILD)
    add_subdirectory(test)
  endif()
endif()

include(cmake/Install.cmake)
if(NOT SKBUILD)
  include(cmake/Package.cmake)
endif()

cmake_minimum_required(VERSION 3.20)
project(CudaTidy VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Linter for CUDA, built on clang-tidy")

option(CUDA_TIDY_PLUGIN_ONLY "Build the plugin alone, for LLVM 19 to 22" OFF)
option(CUDA_TIDY_CLANGD "Build cuda-clangd, where clangd's libraries are there" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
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
include(cmake/Unity.cmake)
add_subdirectory(checks)

if(NOT CUDA_TIDY_PLUGIN_ONLY)
  # The programs prefer an LLVM that is installed in the same prefix.
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  list(APPEND CMAKE_INSTALL_RPATH $ORIGIN/${libraries} ${LLVM_LIBDIR})
  # Otherwise CMake pads the path with empty entries, which name the current folder.
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
  add_subdirectory(tools/cuda-tidy)
  if(CUDA_TIDY_CLANGD)
    add_subdirectory(tools/cuda-clangd)
  endif()
endif()

add_subdirectory(test)
include(cmake/Install.cmake)
include(cmake/Package.cmake)

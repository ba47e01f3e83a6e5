# What `cpack` builds: a tarball, and a .deb if LLVM is Debian's.

set(CPACK_PACKAGE_NAME cuda-tidy)
if(CUDA_TIDY_PLUGIN_ONLY)
  set(CPACK_PACKAGE_NAME cuda-tidy-plugin-llvm${CUDA_TIDY_LLVM_MAJOR})
endif()
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" platform)
set(CPACK_PACKAGE_FILE_NAME ${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-${platform})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ)

# No Debian package could supply the libraries of another LLVM.
if(NOT CUDA_TIDY_PLUGIN_ONLY AND LLVM_LIBDIR STREQUAL "/usr/lib/llvm-${CUDA_TIDY_LLVM_MAJOR}/lib")
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The cuda-tidy project" CACHE STRING
    "Maintainer field of the .deb")
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Checks projects that build with nvcc against what each target GPU can do,
and fixes what it finds. It needs the headers of CUDA 12 or later, and no GPU.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Clang's own headers and the C++ library's, which dpkg-shlibdeps cannot know of.
  # It also misses libLLVM, which it finds through another package's link.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libllvm${CUDA_TIDY_LLVM_MAJOR}, libclang-common-${CUDA_TIDY_LLVM_MAJOR}-dev, g++ | libstdc++-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-${CUDA_TIDY_LLVM_MAJOR}, cmake")
endif()
include(CPack)

foreach(library dMain Daemon DaemonTweaks dSupport)
  set(path ${LLVM_LIBDIR}/libclang${library}.a)
  if(NOT EXISTS ${path})
    message(WARNING "cuda-clangd is not built, as ${path} is missing. It comes with "
      "libclang-${CUDA_TIDY_LLVM_MAJOR}-dev on Debian, and with clangdev on conda-forge.")
    return()
  endif()
  set(clang${library}_library ${path})
endforeach()

file(GLOB clangd_sources CONFIGURE_DEPENDS *.cpp)
add_executable(cuda-clangd ${clangd_sources})
target_precompile_headers(cuda-clangd REUSE_FROM CudaTidyNvcc)
# Nothing refers to clangd's refactorings; they register themselves.
target_link_libraries(cuda-clangd PRIVATE CudaTidyNvcc CudaTidyChecks CudaTidyArch
  ${clangdMain_library}
  -Wl,--whole-archive ${clangDaemonTweaks_library} -Wl,--no-whole-archive
  ${clangDaemon_library} ${clangdSupport_library} ${CUDA_TIDY_CLANG_LIBRARIES})
# -fPIC lets the precompiled header fit.
set_target_properties(cuda-clangd PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(cuda-clangd PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})

file(STRINGS Hooks.cpp hooks REGEX "^HOOK\\(")
list(TRANSFORM hooks REPLACE "^HOOK\\(\"([^\"]*)\".*" "LINKER:--wrap=\\1")
target_link_options(cuda-clangd PRIVATE ${hooks})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Hooks.cpp)

# Object libraries, so that the plugin and the tools hold the very same checks.

file(GLOB arch_sources CONFIGURE_DEPENDS arch/*.cpp)
add_library(CudaTidyArch OBJECT ${arch_sources})
target_include_directories(CudaTidyArch PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(CudaTidyArch PUBLIC CudaTidyLlvm)

file(GLOB_RECURSE check_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM check_sources ${arch_sources} ${CMAKE_CURRENT_SOURCE_DIR}/VersionGuard.cpp)
add_library(CudaTidyChecks OBJECT ${check_sources})
target_link_libraries(CudaTidyChecks PUBLIC CudaTidyArch)
target_precompile_headers(CudaTidyChecks PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang-tidy/ClangTidyModule.h>
  <clang/AST/Attr.h>
  <clang/Lex/Preprocessor.h>)

# The clang-tidy that loads the plugin supplies every LLVM symbol.
add_library(CudaTidy MODULE VersionGuard.cpp)
target_link_libraries(CudaTidy PRIVATE CudaTidyChecks CudaTidyArch)

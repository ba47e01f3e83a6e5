# Object libraries, so that the plugin and the tools hold the very same checks.

file(GLOB arch_sources CONFIGURE_DEPENDS arch/*.cpp models/*.cpp)
add_library(CudaTidyArch OBJECT ${arch_sources})
target_include_directories(CudaTidyArch PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(CudaTidyArch PUBLIC CudaTidyLlvm)

file(GLOB_RECURSE check_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM check_sources ${arch_sources} ${CMAKE_CURRENT_SOURCE_DIR}/VersionGuard.cpp)
add_library(CudaTidyChecks OBJECT ${check_sources})
target_link_libraries(CudaTidyChecks PUBLIC CudaTidyArch)
# A batch is one analysis or one family, so that local names meet few others.
set_target_properties(CudaTidyChecks PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS check_sources)
  file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  string(REGEX MATCH "^(analysis/)?[a-z]+/" folder ${path})
  string(MAKE_C_IDENTIFIER "checks/${folder}" group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
target_precompile_headers(CudaTidyChecks PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang-tidy/ClangTidyModule.h>
  <clang/AST/Attr.h>
  <clang/Analysis/CFG.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Preprocessor.h>
  <llvm/Support/FormatVariadic.h>)

# The clang-tidy that loads the plugin supplies every LLVM symbol. One of another
# version lacks some, and would ignore the plugin and pass the code. With weak
# symbols it loads the plugin, and VersionGuard stops it.
set(objects "$<FILTER:$<TARGET_OBJECTS:CudaTidyChecks>,EXCLUDE,[.][gp]ch$>"
  $<TARGET_OBJECTS:CudaTidyArch>)
separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
add_custom_command(OUTPUT WeakChecks.o
  COMMAND ${CMAKE_CXX_COMPILER} ${flags} -w -r -nostdlib ${objects} -o Checks.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=*5clang* --weaken-symbol=*4llvm*
    Checks.o WeakChecks.o
  DEPENDS CudaTidyChecks CudaTidyArch ${objects}
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(CudaTidy MODULE VersionGuard.cpp WeakChecks.o)
target_link_libraries(CudaTidy PRIVATE CudaTidyLlvm)

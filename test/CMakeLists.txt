if(TARGET cuda-tidy)
  set(has_driver True)
else()
  set(has_driver False)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Hides the project's own .clang-tidy from the files that tests write.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/.clang-tidy "InheritParentConfig: false\n")

add_executable(arch-tool support/ArchTool.cpp support/ArchDocs.cpp)
target_link_libraries(arch-tool PRIVATE CudaTidyArch ${LLVM_LIBRARY})

add_library(ThreadFacts MODULE support/ThreadFacts.cpp)
target_link_libraries(ThreadFacts PRIVATE CudaTidyChecks CudaTidyArch)
target_precompile_headers(ThreadFacts REUSE_FROM CudaTidyChecks)
set_target_properties(ThreadFacts PROPERTIES DEFINE_SYMBOL "")

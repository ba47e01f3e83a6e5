configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Hides the project's own .clang-tidy from the files that tests write.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/.clang-tidy "InheritParentConfig: false\n")

add_executable(arch-tool support/ArchTool.cpp support/ArchDocs.cpp
  ${PROJECT_SOURCE_DIR}/checks/analysis/device/InlinePtx.cpp)
target_link_libraries(arch-tool PRIVATE CudaTidyArch ${LLVM_LIBRARY})

add_library(ThreadFacts MODULE support/ThreadFacts.cpp)
target_link_libraries(ThreadFacts PRIVATE CudaTidyChecks CudaTidyArch)

# An archive, so that a test program links only the objects that it needs.
add_library(CudaTidyUnits STATIC)
foreach(part CudaTidyArch CudaTidyChecks CudaTidyNvcc cuda-tidy)
  target_sources(CudaTidyUnits PRIVATE
    "$<FILTER:$<TARGET_OBJECTS:${part}>,EXCLUDE,[.][gp]ch$>")
  add_dependencies(CudaTidyUnits ${part})
endforeach()
set_target_properties(CudaTidyUnits PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(CudaTidyUnits INTERFACE
  ${PROJECT_SOURCE_DIR}/checks ${PROJECT_SOURCE_DIR}/tools/cuda-tidy)
target_link_libraries(CudaTidyUnits INTERFACE
  CudaTidyLlvm ${CUDA_TIDY_CLANG_LIBRARIES})

file(GLOB property_sources CONFIGURE_DEPENDS properties/*.cpp)
add_executable(try-properties ${property_sources})
target_link_libraries(try-properties PRIVATE CudaTidyUnits)

add_subdirectory(fuzz)

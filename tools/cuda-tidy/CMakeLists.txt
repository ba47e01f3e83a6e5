# These are compiled in, so that the program needs no file beside it.
foreach(header NvccPrelude RemovedApis)
  file(READ parse/${header}.cuh text)
  file(CONFIGURE OUTPUT ${header}.inc CONTENT "R\"header(@text@)header\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS parse/${header}.cuh)
endforeach()
foreach(part html css js)
  file(READ formats/page/Page.${part} page_${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS formats/page/Page.${part})
endforeach()
string(REPLACE "/*STYLE*/" "${page_css}" page_html "${page_html}")
string(REPLACE "/*SCRIPT*/" "${page_js}" page_html "${page_html}")
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page_html@)page\"\n" @ONLY)
include(${PROJECT_SOURCE_DIR}/cmake/CheckPages.cmake)

find_path(CLANG_RESOURCE_DIR include/__clang_cuda_runtime_wrapper.h
  PATHS ${LLVM_LIBDIR}/clang/${CUDA_TIDY_LLVM_MAJOR} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_CPP_LIBRARY NAMES clang-cpp PATHS ${LLVM_LIBDIR} NO_DEFAULT_PATH REQUIRED)
file(GLOB tidy_libraries ${LLVM_LIBDIR}/libclangTidy*.a)
list(FILTER tidy_libraries EXCLUDE REGEX "Plugin\\.a$")
foreach(library IncludeCleaner Query)
  list(APPEND tidy_libraries ${LLVM_LIBDIR}/libclang${library}.a)
endforeach()

# What cuda-clangd shares: nvcc's commands and dialect.
file(GLOB nvcc_sources CONFIGURE_DEPENDS command/*.cpp parse/*.cpp stock/StockPrelude.cpp Files.cpp)
add_library(CudaTidyNvcc OBJECT ${nvcc_sources})
target_include_directories(CudaTidyNvcc PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
target_precompile_headers(CudaTidyNvcc PRIVATE
  <clang-tidy/ClangTidy.h>
  <clang-tidy/ClangTidyCheck.h>
  <clang/AST/Attr.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Preprocessor.h>
  <clang/Sema/Sema.h>
  <clang/Tooling/Tooling.h>
  <llvm/Support/JSON.h>)
find_package(Threads REQUIRED)
target_link_libraries(CudaTidyNvcc PUBLIC CudaTidyChecks CudaTidyArch
  INTERFACE Threads::Threads)
if(SKBUILD)
  set(clang_libraries CudaTidyStaticLlvm)
else()
  set(clang_libraries ${CLANG_CPP_LIBRARY} ${LLVM_LIBRARY})
endif()
# The modules refer to each other in circles.
set(CUDA_TIDY_CLANG_LIBRARIES -Wl,--start-group ${tidy_libraries} -Wl,--end-group
  ${clang_libraries} CACHE INTERNAL "")

file(GLOB_RECURSE driver_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM driver_sources ${nvcc_sources})
add_executable(cuda-tidy ${driver_sources})
# A batch is one folder, so that a new file does not rebuild the others.
set_target_properties(cuda-tidy PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS driver_sources)
  get_filename_component(folder ${source} DIRECTORY)
  get_filename_component(folder ${folder} NAME)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# The test programs link the other objects.
set_source_files_properties(Main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_precompile_headers(cuda-tidy REUSE_FROM CudaTidyNvcc)
set_source_files_properties(parse/Job.cpp PROPERTIES
  COMPILE_DEFINITIONS "CUDA_TIDY_CLANG_RESOURCE_DIR=\"${CLANG_RESOURCE_DIR}\"")
# LLVM's interval tree sorts stably, and libstdc++ 12 warns of its own helper for that.
set_source_files_properties(run/TextUses.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
set_source_files_properties(Options.cpp PROPERTIES
  COMPILE_DEFINITIONS "CUDA_TIDY_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(cuda-tidy PRIVATE CudaTidyNvcc CudaTidyChecks CudaTidyArch
  ${CUDA_TIDY_CLANG_LIBRARIES})
# Exports serve plugins given to --load. In the wheel they would keep all of LLVM.
if(NOT SKBUILD)
  set_target_properties(cuda-tidy PROPERTIES ENABLE_EXPORTS ON)
endif()
# -fPIC lets the precompiled header fit.
set_target_properties(cuda-tidy PROPERTIES POSITION_INDEPENDENT_CODE OFF DEFINE_SYMBOL "")
target_compile_options(cuda-tidy PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})

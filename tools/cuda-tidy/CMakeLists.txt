# The prelude is compiled in, so that the program needs no file beside it.
file(READ parse/NvccPrelude.cuh nvcc_prelude)
file(CONFIGURE OUTPUT NvccPrelude.inc CONTENT "R\"prelude(@nvcc_prelude@)prelude\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS parse/NvccPrelude.cuh)

find_path(CLANG_RESOURCE_DIR include/__clang_cuda_runtime_wrapper.h
  PATHS ${LLVM_LIBDIR}/clang/${CUDA_TIDY_LLVM_MAJOR} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_CPP_LIBRARY NAMES clang-cpp PATHS ${LLVM_LIBDIR} NO_DEFAULT_PATH REQUIRED)
file(GLOB tidy_libraries ${LLVM_LIBDIR}/libclangTidy*.a)
list(FILTER tidy_libraries EXCLUDE REGEX "Plugin\\.a$")
foreach(library IncludeCleaner Query)
  list(APPEND tidy_libraries ${LLVM_LIBDIR}/libclang${library}.a)
endforeach()

file(GLOB_RECURSE driver_sources CONFIGURE_DEPENDS *.cpp)
add_executable(cuda-tidy ${driver_sources})
target_include_directories(cuda-tidy PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_precompile_headers(cuda-tidy REUSE_FROM CudaTidyChecks)
set_source_files_properties(parse/Job.cpp PROPERTIES
  COMPILE_DEFINITIONS "CUDA_TIDY_CLANG_RESOURCE_DIR=\"${CLANG_RESOURCE_DIR}\"")
set_source_files_properties(Options.cpp PROPERTIES
  COMPILE_DEFINITIONS "CUDA_TIDY_VERSION=\"${PROJECT_VERSION}\"")
# The modules refer to each other in circles.
target_link_libraries(cuda-tidy PRIVATE CudaTidyChecks CudaTidyArch
  -Wl,--start-group ${tidy_libraries} -Wl,--end-group
  ${CLANG_CPP_LIBRARY} ${LLVM_LIBRARY})
find_package(Threads REQUIRED)
target_link_libraries(cuda-tidy PRIVATE Threads::Threads)
# Exports serve plugins given to --load. -fPIC lets the precompiled header fit.
set_target_properties(cuda-tidy PROPERTIES ENABLE_EXPORTS ON
  POSITION_INDEPENDENT_CODE OFF DEFINE_SYMBOL "")
target_compile_options(cuda-tidy PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})

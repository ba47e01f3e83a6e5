# Finds LLVM and defines the target CudaTidyLlvm for its headers.
#
# This asks llvm-config, because Debian's ClangConfig.cmake refuses to load
# unless every package that it mentions is installed.

set(CUDA_TIDY_LLVM_MAJOR 22)
string(CONCAT llvm_advice
  "Run scripts/setup, or install it and pass -DLLVM_CONFIG=/path/to/llvm-config.")

find_program(LLVM_CONFIG NAMES llvm-config-${CUDA_TIDY_LLVM_MAJOR} llvm-config
  DOC "llvm-config of LLVM ${CUDA_TIDY_LLVM_MAJOR}")
if(NOT LLVM_CONFIG)
  message(FATAL_ERROR "LLVM ${CUDA_TIDY_LLVM_MAJOR} was not found. ${llvm_advice}")
endif()

foreach(query version includedir libdir bindir has-rtti)
  string(MAKE_C_IDENTIFIER "LLVM_${query}" variable)
  string(TOUPPER ${variable} variable)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE ${variable}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

if(NOT LLVM_VERSION MATCHES "^${CUDA_TIDY_LLVM_MAJOR}\\.")
  set(found "${LLVM_CONFIG}")
  unset(LLVM_CONFIG CACHE)
  message(FATAL_ERROR
    "${found} is LLVM ${LLVM_VERSION}, not ${CUDA_TIDY_LLVM_MAJOR}. ${llvm_advice}")
endif()
if(NOT EXISTS ${LLVM_INCLUDEDIR}/clang-tidy/ClangTidyCheck.h)
  message(FATAL_ERROR "${LLVM_INCLUDEDIR} lacks clang-tidy's headers "
    "(Debian: libclang-${CUDA_TIDY_LLVM_MAJOR}-dev). ${llvm_advice}")
endif()

find_library(LLVM_LIBRARY NAMES LLVM-${CUDA_TIDY_LLVM_MAJOR} LLVM
  PATHS ${LLVM_LIBDIR} NO_DEFAULT_PATH REQUIRED)

add_library(CudaTidyLlvm INTERFACE)
target_include_directories(CudaTidyLlvm SYSTEM INTERFACE ${LLVM_INCLUDEDIR})
target_link_libraries(CudaTidyLlvm INTERFACE ${CMAKE_DL_LIBS})
if(NOT LLVM_HAS_RTTI)
  target_compile_options(CudaTidyLlvm INTERFACE -fno-rtti)
endif()

# The wheel's compiler and LLVM are conda-forge's, which run on an old glibc.

execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/setup --wheel-toolchain
  OUTPUT_VARIABLE wheel_toolchain OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_CXX_COMPILER ${wheel_toolchain}/bin/clang++)
set(LLVM_CONFIG ${wheel_toolchain}/bin/llvm-config CACHE FILEPATH "" FORCE)
file(GLOB CMAKE_SYSROOT ${wheel_toolchain}/*-conda-linux-gnu/sysroot)
# Conda's settings would put the toolchain's folder in the programs' run path.
set(CMAKE_CXX_FLAGS_INIT --no-default-config)

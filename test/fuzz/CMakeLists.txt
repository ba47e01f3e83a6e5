# replay-NAME runs a harness on files. fuzz-NAME, which scripts/fuzz builds, is
# the same under libFuzzer, with the sources named here instrumented.

add_library(Replay OBJECT Harness.cpp)
target_link_libraries(Replay PUBLIC CudaTidyUnits)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_library(LibFuzzer OBJECT Harness.cpp)
target_compile_definitions(LibFuzzer PUBLIC CUDA_TIDY_LIBFUZZER)
target_compile_options(LibFuzzer PUBLIC ${sanitizers} -O1 -gline-tables-only -UNDEBUG)
# An instrumented source replaces its copy in the archive, which comes later.
target_link_options(LibFuzzer PUBLIC ${sanitizers} LINKER:--allow-multiple-definition)
target_link_libraries(LibFuzzer PUBLIC CudaTidyUnits)
set(on_request EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
set_target_properties(LibFuzzer PROPERTIES ${on_request})

function(add_fuzzer name harness)
  add_executable(replay-${name} ${harness})
  target_link_libraries(replay-${name} PRIVATE Replay)

  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(fuzz-${name} ${harness} ${ARGN})
  target_link_libraries(fuzz-${name} PRIVATE LibFuzzer)
  set_target_properties(fuzz-${name} PROPERTIES ${on_request})
endfunction()

add_fuzzer(baseline FuzzBaseline.cpp
  tools/cuda-tidy/baseline/Baseline.cpp tools/cuda-tidy/command/Json.cpp
  tools/cuda-tidy/formats/Text.cpp)
file(GLOB readers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/tools/cuda-tidy/project/stated/*.cpp)
add_fuzzer(builds FuzzBuilds.cpp ${readers} tools/cuda-tidy/project/BuildLog.cpp
  tools/cuda-tidy/project/Ninja.cpp tools/cuda-tidy/project/Shell.cpp tools/cuda-tidy/link/PythonPlace.cpp)
add_fuzzer(command FuzzCommand.cpp
  tools/cuda-tidy/command/Command.cpp tools/cuda-tidy/command/GccFlags.cpp
  tools/cuda-tidy/command/CompileDatabase.cpp tools/cuda-tidy/command/NvccFlags.cpp
  tools/cuda-tidy/command/NvccTargets.cpp)
add_fuzzer(guards FuzzGuards.cpp
  checks/analysis/preprocessor/Condition.cpp checks/analysis/preprocessor/Conditionals.cpp
  checks/analysis/preprocessor/Variants.cpp)
add_fuzzer(models FuzzModels.cpp checks/models/Rows.cpp)
add_fuzzer(ptx FuzzPtx.cpp checks/analysis/device/InlinePtx.cpp checks/arch/Ptx.cpp)
add_fuzzer(summaries FuzzSummaries.cpp tools/cuda-tidy/run/Finding.cpp
  checks/analysis/link/Clauses.cpp)
add_fuzzer(targets FuzzTargets.cpp checks/arch/TargetSpec.cpp)

# cmake -DDATABASE=compile_commands.json -DFOLDER=... -P SplitCommands.cmake
#
# Gives each unit in FOLDER/units.cmake a database of its own, which is touched
# only when the unit's flags change.

cmake_minimum_required(VERSION 3.20)
include("${FOLDER}/units.cmake")

# string(JSON) would parse the whole file again for each entry. CMake writes one
# member a line, so cut it into a list, with what lists cannot hold escaped.
file(READ "${DATABASE}" text)
string(REPLACE ";" "\\u003b" text "${text}")
string(REPLACE "[" "\\u005b" text "${text}")
string(REPLACE "]" "\\u005d" text "${text}")
string(REGEX MATCHALL "\n{\n(  [^\n]*\n)+}" entries "${text}")

list(JOIN targets "|" any_target)
string(REGEX REPLACE "[.+]" "[\\0]" any_target "${any_target}")
list(FILTER entries INCLUDE REGEX " -o [^\n]*CMakeFiles/(${any_target})[.]dir/")
if(entries STREQUAL "")
  list(JOIN targets ", " targets)
  message(FATAL_ERROR "${DATABASE} has no commands for ${targets}.")
endif()

# Host code is judged for the GPUs of the CUDA code, which its unit does not hold.
string(REGEX MATCHALL "arch=(compute_[0-9a-z]+|sm_[0-9a-z]+|all-major|all|native)" gpus "${entries}")
list(REMOVE_DUPLICATES gpus)
list(TRANSFORM gpus PREPEND " --offload-")
list(JOIN gpus "" gpu_flags)

foreach(entry IN LISTS entries)
  string(JSON file GET "${entry}" file)
  string(MD5 unit "${file}")
  if(NOT unit IN_LIST units)
    if(unit IN_LIST skipped OR file MATCHES "/cmake_pch[^/]*$")
      continue()
    endif()
    set(unit others)
  endif()
  if(NOT entry MATCHES " -x (cu|cuda) ")
    string(REPLACE " -o " "${gpu_flags} -o " entry "${entry}")
  endif()
  list(APPEND entries_${unit} "${entry}")

  string(JSON directory GET "${entry}" directory)
  string(REGEX MATCHALL "CMakeFiles/[^ ]*[.]rsp" response_files "${entry}")
  foreach(response_file IN LISTS response_files)
    file(READ "${directory}/${response_file}" flags)
    string(APPEND responses_${unit} "${flags}")
  endforeach()
endforeach()

foreach(unit IN LISTS units ITEMS others)
  list(JOIN entries_${unit} "," text)
  string(SHA1 hash "${text}${responses_${unit}}")
  set(database "${FOLDER}/${unit}/compile_commands.json")
  set(old_hash "")
  if(EXISTS "${database}" AND EXISTS "${database}.hash")
    file(READ "${database}.hash" old_hash)
  endif()
  if(NOT hash STREQUAL old_hash)
    file(WRITE "${database}" "[${text}]\n")
    file(WRITE "${database}.hash" "${hash}")
  endif()
endforeach()

# cuda_tidy_add_target(<name> [ALL] TARGETS <target>... [OPTIONS <option>...])
#
# Each source is a unit: a folder with its own compile commands, stamp and
# depfile. One more unit, "others", takes the files that are known only once the
# build system has been generated.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(cuda_tidy_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ALL "" "TARGETS;OPTIONS")
  if(NOT arg_TARGETS OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: cuda_tidy_add_target(<name> [ALL] "
      "TARGETS <target>... [OPTIONS <option>...])")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "cuda_tidy_add_target needs a Makefile or Ninja generator, "
      "as '${CMAKE_GENERATOR}' exports no compile commands.")
  endif()
  if(arg_ALL)
    add_custom_target(${name} ALL)
  else()
    add_custom_target(${name})
  endif()
  set_property(TARGET ${name} PROPERTY _CUDA_TIDY_TARGETS "${arg_TARGETS}")
  set_property(TARGET ${name} PROPERTY _CUDA_TIDY_OPTIONS "${arg_OPTIONS}")
  # The rest of the folder may still add targets, sources and properties.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _cuda_tidy_add_rules ${name})")
endfunction()

# Sets `targets` to those of <name>, with aliases resolved.
function(_cuda_tidy_get_targets name)
  get_property(given TARGET ${name} PROPERTY _CUDA_TIDY_TARGETS)
  set(targets "")
  foreach(target IN LISTS given)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "cuda_tidy_add_target(${name}): '${target}' is not a target.")
    endif()
    get_property(imported TARGET ${target} PROPERTY IMPORTED)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(imported OR type MATCHES "UTILITY|INTERFACE")
      message(FATAL_ERROR "cuda_tidy_add_target(${name}): '${target}' compiles no sources.")
    endif()
    get_property(target TARGET ${target} PROPERTY NAME)
    list(APPEND targets ${target})
  endforeach()
  set(targets "${targets}" PARENT_SCOPE)
endfunction()

# Sets `sources` to the absolute paths that <target> lists plainly.
function(_cuda_tidy_get_sources target)
  get_property(listed TARGET ${target} PROPERTY SOURCES)
  get_property(source_dir TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  string(GENEX_STRIP "${listed}" listed)
  set(sources "")
  foreach(source IN LISTS listed)
    get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${source_dir}")
    if(NOT EXISTS "${path}")
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${binary_dir}")
    endif()
    list(APPEND sources "${path}")
  endforeach()
  set(sources "${sources}" PARENT_SCOPE)
endfunction()

# Makes <name> wait for whatever may generate a file that the targets, or those
# that they link, read. Nothing else is built first.
function(_cuda_tidy_wait_for_generators name)
  set(left ${ARGN})
  set(seen "")
  while(NOT left STREQUAL "")
    list(POP_FRONT left target)
    if(NOT TARGET "${target}" OR target IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${target})
    get_property(target TARGET ${target} PROPERTY NAME)
    get_property(linked TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(APPEND left ${linked} ${passed_on})

    get_property(first TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    if(name IN_LIST first)
      # This target waits for the linter.
      list(REMOVE_ITEM first ${name})
    else()
      _cuda_tidy_get_sources(${target})
      foreach(source IN LISTS sources)
        get_property(generated SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY GENERATED)
        if(generated)
          set(first ${target})
          break()
        endif()
      endforeach()
    endif()
    if(first)
      add_dependencies(${name} ${first})
    endif()
  endwhile()
endfunction()

# Sets `configs` to the .clang-tidy files in and above <folder>. A depfile
# cannot name one that does not exist yet, but a glob notices when it does.
function(_cuda_tidy_get_configs folder)
  string(REGEX REPLACE "[][*?]" "[\\0]" folder "${folder}")
  set(patterns "")
  while(NOT folder STREQUAL "")
    list(APPEND patterns "${folder}/.clang-tidy")
    string(REGEX REPLACE "/[^/]*$" "" folder "${folder}")
  endwhile()
  file(GLOB configs CONFIGURE_DEPENDS ${patterns})
  set(configs "${configs}" PARENT_SCOPE)
endfunction()

# Adds the rule of one unit, and appends its database to `databases`.
function(_cuda_tidy_add_unit name unit folder label)
  set(unit "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.cuda-tidy/${unit}")
  get_property(options TARGET ${name} PROPERTY _CUDA_TIDY_OPTIONS)
  _cuda_tidy_get_configs("${folder}")
  # Written only when the list changes.
  file(CONFIGURE OUTPUT "${unit}/configs" CONTENT "@configs@" @ONLY)
  add_custom_command(OUTPUT "${unit}/stamp"
    COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lint-unit.sh" "${unit}"
      $<TARGET_FILE:CudaTidy::cuda-tidy> ${options}
    DEPENDS "${unit}/compile_commands.json" "${unit}/configs" CudaTidy::cuda-tidy
    DEPFILE "${unit}/depfile"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Linting ${label}"
    VERBATIM)
  target_sources(${name} PRIVATE "${unit}/stamp")
  set(databases ${databases} "${unit}/compile_commands.json" PARENT_SCOPE)
endfunction()

function(_cuda_tidy_add_rules name)
  _cuda_tidy_get_targets(${name})
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  _cuda_tidy_wait_for_generators(${name} ${targets})

  foreach(list units skipped databases)
    set(${list} "")
  endforeach()
  foreach(target IN LISTS targets)
    _cuda_tidy_get_sources(${target})
    foreach(source IN LISTS sources)
      get_property(language SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY LANGUAGE)
      get_property(skip SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY SKIP_LINTING)
      string(MD5 unit "${source}")
      if(skip OR NOT language MATCHES "^(CUDA|CXX|C)$")
        list(APPEND skipped ${unit})
      elseif(NOT unit IN_LIST units)
        list(APPEND units ${unit})
        get_filename_component(folder "${source}" DIRECTORY)
        file(RELATIVE_PATH label "${CMAKE_SOURCE_DIR}" "${source}")
        _cuda_tidy_add_unit(${name} ${unit} "${folder}" "${label}")
      endif()
    endforeach()
  endforeach()
  _cuda_tidy_add_unit(${name} others "${CMAKE_CURRENT_SOURCE_DIR}"
    "any other sources of '${name}'")

  # Written by every run of CMake, since a flag may change in a response file alone.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.cuda-tidy")
  file(WRITE "${folder}/units.cmake"
    "set(targets ${targets})\nset(units ${units})\nset(skipped ${skipped})\n")
  add_custom_command(OUTPUT "${folder}/split"
    BYPRODUCTS ${databases}
    COMMAND "${CMAKE_COMMAND}" "-DDATABASE=${CMAKE_BINARY_DIR}/compile_commands.json"
      "-DFOLDER=${folder}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SplitCommands.cmake"
    COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/split"
    DEPENDS "${folder}/units.cmake"
    COMMENT "Reading the compile commands for '${name}'"
    VERBATIM)
  # Make looks at the databases' times only after another target has written them.
  add_custom_target(${name}_commands DEPENDS "${folder}/split")
  add_dependencies(${name} ${name}_commands)
endfunction()

cmake_policy(POP)

# Compiles the page of each check in Checks.def into the program, for --explain
# and SARIF's rule help.

function(cuda_tidy_write_check_pages output)
  set(check_list ${PROJECT_SOURCE_DIR}/checks/Checks.def)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${check_list})
  file(STRINGS ${check_list} checks REGEX "^CUDA_(HOST_)?CHECK\\(")
  list(TRANSFORM checks REPLACE ".*\"(.*)\".*" "\\1")
  list(SORT checks)
  set(rows "")
  foreach(check IN LISTS checks)
    set(page ${PROJECT_SOURCE_DIR}/docs/checks/${check}.md)
    if(NOT EXISTS ${page})
      message(FATAL_ERROR "The check ${check} has no page: ${page}")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
    file(READ ${page} text)
    string(APPEND rows "{\"${check}\", R\"check-page(${text})check-page\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()

cuda_tidy_write_check_pages(${CMAKE_CURRENT_BINARY_DIR}/CheckPages.inc)

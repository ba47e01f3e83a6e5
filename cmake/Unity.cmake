# Clang's headers take longer to compile than our code does, so the sources of a
# folder are compiled together. A name that is local to a file must therefore
# differ from those of its neighbours.

option(CMAKE_UNITY_BUILD "Compile the sources of a folder together" ON)

function(cuda_tidy_group_by_folder target)
  # A larger group would slow the build after an edit, and leave cores idle.
  set(most_sources 12)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(LENGTH in_${folder} earlier)
    list(APPEND in_${folder} ${source})
    math(EXPR part "${earlier} / ${most_sources}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${part})
  endforeach()
endfunction()

# What `cmake --install` copies. Every path in the result is relative, or LLVM's.

if(SKBUILD)
  # The prefix is the wheel's data folder, which pip unpacks beside the programs' `bin`.
  set(program_folder ${SKBUILD_SCRIPTS_DIR})
  install(DIRECTORY ${CLANG_RESOURCE_DIR}/include DESTINATION share/cuda-tidy/clang)
  install(DIRECTORY cmake/wheel/licenses TYPE DOC)
else()
  set(program_folder ${CMAKE_INSTALL_BINDIR})
  install(TARGETS CudaTidy LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
if(CUDA_TIDY_PLUGIN_ONLY)
  return()
endif()

install(TARGETS cuda-tidy DESTINATION ${program_folder})
if(TARGET cuda-clangd)
  install(TARGETS cuda-clangd DESTINATION ${program_folder})
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/CudaTidy)
set(generated ${PROJECT_BINARY_DIR}/package)
configure_package_config_file(cmake/package/CudaTidyConfig.cmake.in
  ${generated}/CudaTidyConfig.cmake INSTALL_DESTINATION ${package_folder}
  PATH_VARS CMAKE_INSTALL_BINDIR NO_SET_AND_CHECK_MACRO)
# Nothing is linked, so a project may build for any processor.
write_basic_package_version_file(${generated}/CudaTidyConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY ${generated}/ cmake/package/ DESTINATION ${package_folder}
  PATTERN *.in EXCLUDE)

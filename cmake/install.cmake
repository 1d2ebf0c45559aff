# Installs the library, its CMake package and the command, and has CPack make an archive of the same.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/heddle)
install(TARGETS heddle EXPORT heddle INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/heddle TYPE INCLUDE)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
if(TARGET heddle_command)
  # It brings the shared libraries that were fetched for it, which the system does not have.
  install(TARGETS heddle_command RUNTIME_DEPENDENCY_SET command_libraries)
  string(REGEX REPLACE "[][+.*()^$?]" "\\\\\\0" deps_pattern "${HEDDLE_DEPS_DIR}")
  install(RUNTIME_DEPENDENCY_SET command_libraries DESTINATION ${CMAKE_INSTALL_LIBDIR}/heddle
          POST_INCLUDE_REGEXES "^${deps_pattern}/" POST_EXCLUDE_REGEXES ".*")
  set_target_properties(heddle_command PROPERTIES
    INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}/heddle;$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
endif()

# A machine with no toolkit has no CCCL either, so a CPU build brings the headers that it was built with.
if(NOT HEDDLE_HAS_CUDA)
  set(cccl_dir ${CMAKE_INSTALL_INCLUDEDIR}/heddle_cccl)
  get_target_property(libcudacxx_dir CCCL::libcudacxx INTERFACE_INCLUDE_DIRECTORIES)
  get_target_property(thrust_dir Thrust::Thrust INTERFACE_INCLUDE_DIRECTORIES)
  install(DIRECTORY ${libcudacxx_dir}/cuda ${libcudacxx_dir}/nv ${thrust_dir}/thrust DESTINATION ${cccl_dir})
  target_include_directories(heddle INTERFACE $<INSTALL_INTERFACE:${cccl_dir}>)
endif()

install(EXPORT heddle FILE heddle-targets.cmake NAMESPACE heddle:: DESTINATION ${package_dir})
configure_file(cmake/heddle-config.cmake.in heddle-config.cmake @ONLY)
write_basic_package_version_file(heddle-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/heddle-config.cmake ${PROJECT_BINARY_DIR}/heddle-config-version.cmake
              cmake/cuda20.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  # The name says which GPUs the archive serves.
  set(serves cpu)
  if(HEDDLE_HAS_CUDA)
    string(JOIN "-" serves cuda${CUDAToolkit_VERSION_MAJOR} ${CMAKE_CUDA_ARCHITECTURES})
  endif()
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME heddle-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}-${serves})
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "/\\\\.deps/" "/build[^/]*/")
  include(CPack)
endif()

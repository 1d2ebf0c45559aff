# Each example checks its own result, and runs as a test.
foreach(source joint_histogram.cpp own_key.cu)
  cmake_path(GET source STEM name)
  add_executable(${name})
  heddle_sources(${name} ${source})
  target_link_libraries(${name} PRIVATE heddle::heddle)
  add_test(NAME "example ${name}" COMMAND ${name})
endforeach()

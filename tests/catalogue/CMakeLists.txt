add_library(heddle_catalogue STATIC)
heddle_sources(heddle_catalogue histogram_calls.cpp operands.cu primitive_calls.cu product_calls.cpp tsp_calls.cpp)
target_include_directories(heddle_catalogue PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(heddle_catalogue PUBLIC heddle)

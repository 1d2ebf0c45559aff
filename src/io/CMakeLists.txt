add_library(heddle_io STATIC)
heddle_sources(heddle_io
  array.cpp
  bulk_array.cpp
  cities.cpp
  coordinate_matrix.cpp
  csv_cells.cpp
  csv_header.cpp
  csv_reader.cpp
  csv_rows.cpp
  csv_writer.cpp
  file.cpp
  formats.cpp
  heat_map.cpp
  matrix_market.cpp
  npy.cpp
  output.cpp
  png.cpp
  text.cpp
  tour_svg.cpp
  tsplib.cpp
  tsplib_distances.cpp)
target_link_libraries(heddle_io PUBLIC heddle fmt::fmt-header-only PNG::PNG)

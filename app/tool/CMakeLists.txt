find_package(CLI11 REQUIRED)
multibeam_library(tool
  CLI11::CLI11
  bench
  installer
  opencl
  process
  report
  recordings
  synthesis
)
target_compile_definitions(tool PRIVATE MULTIBEAM_VERSION="${PROJECT_VERSION}")

add_executable(mbtool main.cpp)
target_link_libraries(mbtool PRIVATE tool)

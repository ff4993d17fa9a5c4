find_package(benchmark REQUIRED)
add_executable(kernel_benchmarks main.cpp)
target_link_libraries(kernel_benchmarks PRIVATE opencl synthesis config benchmark::benchmark)

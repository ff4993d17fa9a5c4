multibeam_tests(bench_tests bench opencl)
add_dependencies(bench_tests mbtool multibeam)

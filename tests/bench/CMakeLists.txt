multibeam_tests(bench_tests process)

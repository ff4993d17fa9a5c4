multibeam_tests(cpu_tests cpu synthesis)

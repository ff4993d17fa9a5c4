multibeam_tests(formats_tests cpu synthesis)

multibeam_tests(config_tests config)

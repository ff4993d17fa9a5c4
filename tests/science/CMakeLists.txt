multibeam_tests(science_tests science synthesis formats)

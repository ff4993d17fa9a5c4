multibeam_tests(report_tests report synthesis)
add_dependencies(report_tests mbtool)

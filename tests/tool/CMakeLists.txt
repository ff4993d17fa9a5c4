multibeam_tests(tool_tests process synthesis)
add_dependencies(tool_tests mbtool multibeam)

# Preloaded into tasks, it kills them at chosen moments.
add_library(killer MODULE killer.cpp)
target_link_libraries(killer PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(killer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

multibeam_tests(boinc_tests harness boinc_client installer)
target_sources(boinc_tests PRIVATE offline_client.cpp)
add_dependencies(boinc_tests killer mbtool)

# An OpenCL layer that makes the device fail.
add_library(faulty_device MODULE faulty_device.cpp ../app/layer.cpp)
set_target_properties(faulty_device PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

multibeam_tests(faults_tests harness run ${CMAKE_DL_LIBS})
target_sources(faults_tests PRIVATE rig.cpp)
add_dependencies(faults_tests faulty_device)

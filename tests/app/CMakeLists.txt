# The BOINC tests use it too.
add_library(harness STATIC harness.cpp)
target_link_libraries(harness PUBLIC process run synthesis test_support)

# An OpenCL layer that shows PoCL's devices as GPUs.
add_library(pretend_gpus MODULE pretend_gpus.cpp layer.cpp)
set_target_properties(pretend_gpus PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_dependencies(harness multibeam pretend_gpus)

multibeam_tests(app_tests harness)

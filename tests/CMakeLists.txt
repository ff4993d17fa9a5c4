find_package(GTest REQUIRED)
include(GoogleTest)

# ctest reads this before it runs any test. Compiled kernels last from run to run, and the user's own files stay out.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/environment.cmake" "
set(ENV{POCL_CACHE_DIR} \"${PROJECT_BINARY_DIR}/test-home/pocl\")
set(ENV{POCL_WORK_GROUP_SPECIALIZATION} 0)  # or PoCL compiles each kernel twice
set(ENV{XDG_CACHE_HOME} \"${PROJECT_BINARY_DIR}/test-home/cache\")
set(ENV{XDG_CONFIG_HOME} \"${PROJECT_BINARY_DIR}/test-home/config\")
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/environment.cmake")

add_subdirectory(support)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM suites support)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()

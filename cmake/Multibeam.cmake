# A static library of every .cpp file in the current folder, except a main.cpp.
function(multibeam_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC fmt::fmt Threads::Threads ${ARGN})
endfunction()

# Makes a text file available to `target` as a string literal:  #include "embedded/NAME.inc"
function(multibeam_embed target)
  foreach(file IN LISTS ARGN)
    get_filename_component(file "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc")
    add_custom_command(OUTPUT "${output}" DEPENDS "${file}"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DOUTPUT=${output}" -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
    target_sources(${target} PRIVATE "${output}")
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

# A GoogleTest executable of every *_test.cpp file in the current folder.
function(multibeam_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name} ${sources})
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE test_support GTest::gmock GTest::gtest_main ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

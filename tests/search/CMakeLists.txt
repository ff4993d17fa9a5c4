# The tests of the screens use it too.
add_library(screen_support STATIC engines.cpp scene.cpp borderline.cpp extreme_headers.cpp)
target_link_libraries(screen_support PUBLIC search synthesis test_support)

multibeam_tests(search_tests screen_support cpu)

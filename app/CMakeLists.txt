add_subdirectory(run)
add_executable(multibeam main.cpp)
target_link_libraries(multibeam PRIVATE run)

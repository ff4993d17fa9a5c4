# Apart from the rest, because tests run programs with it.
add_library(process STATIC process.cpp scratch_folder.cpp)
target_link_libraries(process PUBLIC fmt::fmt Threads::Threads)

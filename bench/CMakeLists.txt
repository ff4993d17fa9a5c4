# Apart from the rest, because tests run programs with it.
add_library(process STATIC process.cpp scratch_folder.cpp)
target_link_libraries(process PUBLIC system)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(process|scratch_folder)\\.cpp$")
add_library(bench STATIC ${sources})
target_link_libraries(bench PUBLIC config page process synthesis)
multibeam_embed(bench sweep.js)

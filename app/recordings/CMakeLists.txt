find_package(nlohmann_json REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
multibeam_library(recordings synthesis nlohmann_json::nlohmann_json PkgConfig::SNDFILE)
set_source_files_properties(channel_store.cpp filter_bank.cpp sample_stream.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")

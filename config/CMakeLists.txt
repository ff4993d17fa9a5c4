multibeam_library(config formats)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS MULTIBEAM_VERSION="${PROJECT_VERSION}")

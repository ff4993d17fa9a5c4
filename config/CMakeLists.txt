multibeam_library(config formats)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS MULTIBEAM_VERSION="${PROJECT_VERSION}")
target_compile_options(config PUBLIC -Wno-restrict)  # GCC 12 warns falsely inside std::string

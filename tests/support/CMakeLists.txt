multibeam_library(test_support process science)
target_compile_definitions(test_support PRIVATE
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" WORKUNITS_FOLDER="${MULTIBEAM_WORKUNITS}")

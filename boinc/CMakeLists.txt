find_library(BOINC_API_LIBRARY boinc_api REQUIRED)
find_library(BOINC_LIBRARY boinc REQUIRED)
find_path(BOINC_INCLUDE_FOLDER boinc_api.h PATH_SUFFIXES boinc REQUIRED)

multibeam_library(boinc_client config "${BOINC_API_LIBRARY}" "${BOINC_LIBRARY}")
target_include_directories(boinc_client SYSTEM PRIVATE "${BOINC_INCLUDE_FOLDER}")

add_subdirectory(install)

multibeam_library(installer config "${BOINC_LIBRARY}")
target_include_directories(installer SYSTEM PRIVATE "${BOINC_INCLUDE_FOLDER}")
multibeam_embed(installer "${PROJECT_SOURCE_DIR}/config/examples/mb_cmdline.txt")

multibeam_library(system)

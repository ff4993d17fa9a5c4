multibeam_library(search science)

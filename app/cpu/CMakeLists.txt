multibeam_library(cpu search)

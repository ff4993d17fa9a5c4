multibeam_library(synthesis formats)

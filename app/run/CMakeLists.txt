multibeam_library(run config boinc_client search cpu opencl synthesis)

multibeam_tests(opencl_tests screen_support cpu opencl)
target_sources(opencl_tests PRIVATE device.cpp)
# tuning_test.cpp watches these calls.
target_link_options(opencl_tests PRIVATE LINKER:--wrap=clEnqueueNDRangeKernel LINKER:--wrap=clCreateBuffer
                    LINKER:--wrap=clCreateProgramWithSource LINKER:--wrap=clEnqueueReadBuffer
                    LINKER:--wrap=clGetEventInfo)

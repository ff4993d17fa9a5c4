multibeam_library(cpu search)
# No screened value is logged, so here the last bits may depend on the processor.
target_compile_options(cpu PRIVATE -O3 -fno-math-errno -fno-trapping-math -ffp-contract=fast)

multibeam_library(science PkgConfig::FFTW)
target_compile_options(science PRIVATE -O3 -fno-math-errno -fno-trapping-math)

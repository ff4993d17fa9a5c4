#pragma once

/// Compiles a function once for each width of vectors, and picks one when the program starts.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

/// For what a VECTORISED function calls, which would otherwise be compiled for the narrowest vectors only.
#define INLINE [[gnu::always_inline]] inline

/// Goes before a short loop whose turns are independent, so that it becomes vector code and is not unrolled first.
#if defined(__clang__)
#define SIDE_BY_SIDE _Pragma("clang loop vectorize(assume_safety)")
#else
#define SIDE_BY_SIDE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

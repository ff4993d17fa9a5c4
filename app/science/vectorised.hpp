#pragma once

/// Compiles a function once for each width of vectors, and picks one when the program starts.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

// The pulse screen folds 16-bit integers, the two signs of a column in one word. Powers are rounded up and
// thresholds down, so an integer fold never falls short of the true one. Chains that pass are marked, and then folded
// again in float. This file has what the steps share.
//
// One build serves a class of window lengths (opencl/fold_shape.hpp chooses):
//   GROUP          work-group size
//   TILE3..TILE5   consecutive phases that a work-item holds, for n = 3..5
//   TRIPS          the most that the levels below 3 take through local memory, three levels each
//   WINDOW_WORDS   local memory for the group's columns; 0 if they stay in global memory
//   WORK_WORDS, MARK_WORDS, MAX_WIDTH   sizes of the other local arrays

#define MAX2(a, b) ((a) > (b) ? (a) : (b))
// A loop that must be unrolled. Its count is constant only after inlining, which is too late for
// some compilers (the arrays then leave the registers), so it runs to a literal bound, `most`.
#define EACH(i, count, most) HINT("unroll") for (int i = 0; i < (most); i++) if (i < (count))

#define ROW_START(n, m, p) ((2 * (m) * (p) + (n)-1) / (2 * ((n)-1)))  // round(m * period)
#define MAX_LEVELS 12
#define SAFETY 0.9999f    // covers float rounding in the mean, the scaling and the thresholds
#define CLAMP 1638        // 20 elements (level 2, n = 5) stay below 2^15
#define BOTH 0x00010001u  // puts a number into both halves of a word
#define TOP 0x80008000u

#if WINDOW_WORDS
#define WINDOWS local
#else
#define WINDOWS global
#endif

typedef struct {
  int levels;
  int width;     // columns in a work-group
  int lanes;     // work-items that share one column's folds of a block of periods
  int pitch;     // words from one column to the next: an odd multiple of `lanes`, against bank conflicts
  int slices;    // work-groups that share the chains of the same columns
  int marks;     // words of them for each column
  float scale;   // quantisation steps in a window's mean
  float margin;  // of a score
  float triplet_threshold, triplet_margin;  // a threshold of 0: triplets are not searched
} Folds;

// For one n and level: the limit of the fold with the fewest elements, and its rise with each further one.
typedef struct {
  float lowest, slope;
} Limit;

typedef struct {
  Folds folds;
  int length, slice;
  local const int* needs;  // [n - 3][level]: the steps that a fold must reach to matter
  local uint* marks;       // a bit for each column and chain; the word after them says whether any is set
} Screen;

INLINE int lowest_p(int length, int n) { return (n == 3 ? length / 2 : n == 4 ? 3 * length / 5 : 4 * length / 6) + 1; }
INLINE int highest_p(int length, int n) { return (n - 1) * length / n; }
INLINE int p_count(int length, int n) { return highest_p(length, n) - lowest_p(length, n) + 1; }

// Chains are numbered in search order.
INLINE int first_chain(int length, int n) {
  return (n > 3 ? p_count(length, 3) : 0) + (n > 4 ? p_count(length, 4) : 0);
}

INLINE int need(Screen screen, int n, int level) { return screen.needs[(n - 3) * MAX_LEVELS + level]; }

INLINE void mark(Screen screen, int column, int n, int p) {
  if (p < lowest_p(screen.length, n) || p > highest_p(screen.length, n)) return;
  const uint chain = first_chain(screen.length, n) + highest_p(screen.length, n) - p;
  atomic_or(screen.marks + column * screen.folds.marks + chain / 32, 1u << chain % 32);
  atomic_or(screen.marks + MARK_WORDS, 1);
}

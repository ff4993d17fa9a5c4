// Levels 1 and up of the integer folds.
//
// A half-word holds fold + 0x8000 - need, so its top bit is the test. While no top bit is set, both halves lie in
// 0..0x7fff. The next level then lies in -0x8000..0xffff (the host's choice of scale sees to that), where anything
// that would carry or borrow shows a top bit, and so marks the chain.
//
// Phase i of a fold of d elements is computed for at least i <= d, one more than it has: that way the middle element,
// which halving an odd d drops, is tested too. Such phases may read up to 32 words past a column's end.
//
// No barrier here is conditional, not even by a loop that might not run: each such one doubles PoCL's compile time.
//
// A block is all p = (n - 1) d + q of an even d and the next. Its chains share their shifts below level 1.

#define MAX_TILE MAX2(TILE3, MAX2(TILE4, TILE5))
#define MAX_PERIODS 8

// Level 2 for `tile` consecutive phases of a block, added to f[q][phase]. The halving shifts go first; neighbouring
// p and phases then read the same words, at offsets known when compiling. Returns a bit for each q that passed.
INLINE uint level_2(const int n, const int tile, WINDOWS const uint* x, int d, uint bias,
                    uint f[MAX_PERIODS][MAX_TILE]) {
  const int h1 = d / 2, h2 = (h1 + 1) / 2;
  uint sum[MAX_PERIODS][MAX_TILE];
  EACH (m, n, 5) {
    WINDOWS const uint *a = x + m * d, *b = a + h1, *a2 = a + h2, *b2 = b + h2;
    EACH (e, 2, 2) {  // d + e: h1 grows by e
      uint row[MAX_TILE + 3];
      EACH (i, tile + ROW_START(n, m, n - 2), MAX_TILE + 3) {
        const int t = i + m * e;
        row[i] = (a[t] + a2[t]) + b[t + e] + b2[t + e];
      }
      EACH (r, n - 1, 4) {
        const int q = e * (n - 1) + r;
        EACH (i, tile, MAX_TILE) sum[q][i] = (m ? sum[q][i] : bias) + row[i + ROW_START(n, m, r)];
      }
    }
  }
  uint passed = 0;
  EACH (q, 2 * (n - 1), MAX_PERIODS) {
    uint any = 0;
    EACH (i, tile, MAX_TILE) {
      any |= sum[q][i];
      f[q][i] += sum[q][i];
    }
    if (any & TOP) passed |= 1u << q;
  }
  return passed;
}

// Level 1 is never folded. Powers are not negative, so level 2 is tested against level 1's lower need, which finds
// both. This tells the few that pass from noise, testing each level against its own need.
INLINE bool levels_1_2_reach(const int n, const int tile, WINDOWS const uint* x, uint p, int need1, int need2) {
  const int d = p / (n - 1), h1 = (d + 1) / 2, h2 = (d / 2 + 1) / 2;
  uint any = 0;
  ROLLED_FOR (int i = 0; i < tile; i++) {
    uint a = 0, b = 0;
    EACH (m, n, 5) {
      WINDOWS const uint* y = x + i + ROW_START(n, m, p);
      a += y[0] + y[h1];
      b += y[h2] + y[h1 + h2];
    }
    any |= (a + (0x8000 - need1) * BOTH) | (b + (0x8000 - need1) * BOTH) | (a + b + (0x8000 - need2) * BOTH);
  }
  return any & TOP;
}

#if TRIPS
// Below level 3 the folds go through local memory, up to three levels a trip, two chains side by side in a uint2.

// What turns the sum of two biased halves of the level before into a biased half of this one. A need above twice the
// one before is lowered to that.
INLINE uint rebias(Screen screen, int n, int level) {
  return (max(2 * need(screen, n, level - 1) - need(screen, n, level), 0) - 0x8000) * BOTH;
}

// Three levels down, even where the window has fewer: code without branches is faster than one that skips them.
typedef struct {
  int last;  // phase of the third level
  int shifts[3];
  uint rebiases[3], tests[3];
  bool goes_on;
} Trip;

INLINE Trip trip_from(Screen screen, int n, int level, int d) {
  Trip trip = {d >> (level + 3)};
  trip.goes_on = level + 4 < screen.folds.levels;
  EACH (j, 3, 3) {
    trip.shifts[j] = ((d >> (level + j)) + 1) / 2;
    trip.rebiases[j] = rebias(screen, n, min(level + j + 1, MAX_LEVELS - 1));
    trip.tests[j] = level + j + 1 < screen.folds.levels ? TOP : 0;
  }
  return trip;
}

// Takes so many of the third level's phases, `step` apart. Returns a bit for each of the two chains that passed.
INLINE uint halve(Trip trip, local const uint2* from, local uint2* to, int first, int step, const int phases) {
  uint2 v[2][8], passed = 0;
  EACH (k, phases, 2) {
    local const uint2* at = from + min(first + k * step, trip.last);
    EACH (b, 8, 8)
      v[k][b] = at[(b & 1 ? trip.shifts[0] : 0) + (b & 2 ? trip.shifts[1] : 0) + (b & 4 ? trip.shifts[2] : 0)];
  }
  EACH (j, 3, 3) {
    uint2 any = 0;
    EACH (k, phases, 2) {
      EACH (b, 4 >> j, 4) any |= v[k][b] = v[k][2 * b] + v[k][2 * b + 1] + trip.rebiases[j];
    }
    passed |= any & trip.tests[j];
  }
  EACH (k, phases, 2) {
    if (trip.goes_on && first + k * step <= trip.last) to[first + k * step] = v[k][0];
  }
  return (passed.x ? 1 : 0) | (passed.y ? 2 : 0);
}

// Levels 4 and up, from the level-3 folds in f. All work-items of the group must come here.
INLINE uint deep_levels(Screen screen, const int n, const int tile, int d, int lane, bool active, bool holds,
                        uint f[MAX_PERIODS][MAX_TILE], local uint2* work) {
  // Of a column's lanes: `front` takes one row of two chains at a time, `back` all rows after their first trip.
  // There are at least 8 lanes if there is a second trip.
  const int lanes = screen.folds.lanes, first_item = get_local_id(0) - lane, pitch = lanes * tile / 8 + 1;
  local uint2 *front = work + first_item * tile, *back = work + GROUP * tile + first_item * (n == 3 ? 3 : 4);
  const Trip first_trip = trip_from(screen, n, 3, d);
  uint hits = 0;
  ROLLED_FOR (int row = 0; row < n - 1; row++) {
    const uint turn = holds << row;  // testing r == row instead lets compilers index f by `row`
    EACH (r, n - 1, 4) {
      if (turn >> r & 1)
        EACH (i, tile, MAX_TILE) front[lane * tile + i] = (uint2)(f[2 * r][i], f[2 * r + 1][i]);
    }
    SYNC();
    if (active) hits |= halve(first_trip, front, back + row * pitch, lane, lanes, (tile + 7) / 8) << 2 * row;
    SYNC();
  }
  // The next block passes a barrier before it writes to `back`.
  const int rows = n == 3 ? 2 : 4, row = lane % rows;
  UNROLLED_FOR (int level = 6; level < 3 + 3 * TRIPS; level += 3) {
    local uint2 *from = (level == 6 ? back : front) + row * pitch, *to = front + row * pitch;
    if (active && row < n - 1 && level < screen.folds.levels - 1) {
      hits |= halve(trip_from(screen, n, level, d), from, to, lane / rows, 0, 1) << 2 * row;
    }
    if (TRIPS > 2) SYNC();
  }
  return hits;
}
#endif

// Levels 1 and up of this slice's chains of one n. A team of width x lanes work-items holds the level-3 folds of one
// block in its registers.
INLINE void fold_chains(Screen screen, const int n, const int tile, WINDOWS const uint* x, local uint2* work) {
  const int id = get_local_id(0), lanes = screen.folds.lanes, team_size = lanes * screen.folds.width;
  const int teams = GROUP / team_size, lane = id % lanes, column = id % team_size / lanes;
  // Without barriers, a team that got one block more of the last n should get one fewer now.
  const int team = TRIPS ? id / team_size : (id / team_size + (n - 3) * (teams / 2) + (n == 5)) % teams;
  const int first_d = lowest_p(screen.length, n) / (n - 1) & ~1, last_d = highest_p(screen.length, n) / (n - 1);
  const int need1 = need(screen, n, 1), need2 = need(screen, n, 2), need12 = min(need1, need2);
  const uint start = (2 * need12 - need(screen, n, 3) - 0x8000) * BOTH;
  x += column * screen.folds.pitch + lane * tile;

  int d0 = first_d + screen.slice * teams * 2;
  HINT("unroll 1")
  do {
    const int d = d0 + team * 2, p = d * (n - 1);
    const bool active = team < teams && d <= last_d, holds = active && lane * tile <= d / 8;
    uint f[MAX_PERIODS][MAX_TILE], hits = 0;
    if (holds) {
      const int h3 = (d / 4 + 1) / 2;
      EACH (q, 2 * (n - 1), MAX_PERIODS)
        EACH (i, tile, MAX_TILE) f[q][i] = start;
      uint suspects = 0;
      ROLLED_FOR (int b = 0; b < 2; b++)
        suspects |= level_2(n, tile, x + b * h3, d, (0x8000 - need12) * BOTH, f) << 16 * b;
      while (suspects) {
        const int bit = take_bit(&suspects);
        if (levels_1_2_reach(n, tile, x + bit / 16 * h3, p + bit % 16, need1, need2)) hits |= 1u << bit % 16;
      }
      EACH (q, 2 * (n - 1), MAX_PERIODS) {
        uint any = 0;
        EACH (i, tile, MAX_TILE) any |= f[q][i];
        if (any & TOP) hits |= 1u << q;
      }
    }
#if TRIPS
    hits |= deep_levels(screen, n, tile, d, lane, active && screen.folds.levels > 4, holds, f, work);
#endif
    while (hits) mark(screen, column, n, p + take_bit(&hits));
    d0 += screen.folds.slices * teams * 2;
  } while (d0 <= last_d);
  if (TRIPS) SYNC();  // the next n divides the work space differently
}

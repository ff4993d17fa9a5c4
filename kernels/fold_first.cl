// Quantising the windows, and level 0. That level is never folded: if n elements reach T, one of them reaches T / n,
// and only the folds through those few elements are tried.

// The work space starts as two lists: of large elements, and of those among them that are high enough for triplets.
#define LIST_CAPACITY (WORK_WORDS * 3 / 4 - 1)
#define HIGHS_CAPACITY (WORK_WORDS - LIST_CAPACITY - 2)

INLINE int larger_half(uint word) { return max(word & 0xffff, word >> 16); }

// Work-item `id` takes every (GROUP / width)th element of column id % width. Returns that column's usable means.
// Where a word can hold both powers, they wait in `x` for `quantise`.
#define PARKS_POWERS (WINDOW_WORDS && PRECISION != FULL)
INLINE float2 window_means(global Report* report, global Job* jobs, Column column, Folds folds, int length,
                           WINDOWS uint* x, local float2* sums, bool speaks) {
  const int id = get_local_id(0), step = GROUP / folds.width;
  float2 sum = 0;
  ROLLED_FOR (int from = id / folds.width; from < length; from += ROUND * step) {
    Both round[ROUND];
    load_round(round, column, from, step, length);
    UNROLLED_FOR (int k = 0; k < ROUND; k++) {
      sum += to_floats(round[k]);
#if PARKS_POWERS
      if (k * step < length - from) (x + from)[k * step] = round[k];
#endif
    }
  }
  sums[id] = sum;
  SYNC();
  sum = 0;
  for (int i = id % folds.width; i < GROUP; i += folds.width) sum += sums[i];
  SYNC();
  const uint kinds = 1 << PULSE | (folds.triplet_threshold > 0) << TRIPLET;
  return usable_means(report, jobs, column, kinds, sum / length, speaks && id < folds.width);
}

// No element of fewer steps is high.
INLINE int high_steps(Folds folds) {
  const float steps = folds.triplet_threshold * (1 - folds.triplet_margin) * SAFETY * folds.scale;
  return folds.triplet_threshold > 0 ? (int)fmin(steps, (float)CLAMP) : CLAMP;
}

// 0x8000 less the element that no triplet and no fold of level 0 can do without, in both halves.
INLINE uint large_bias(Screen screen) {
  const int large = min(min(need(screen, 3, 0) / 3, need(screen, 4, 0) / 4), need(screen, 5, 0) / 5);
  return (0x8000 - min(large, high_steps(screen.folds))) * BOTH;
}

INLINE bool is_large(uint word, uint bias) { return (word + bias) & TOP; }

// list[0] counts the entries, each a column and a time.
INLINE void list_large(int column, int t, local uint* list) {
  const uint slot = atomic_inc(list);
  if (slot < LIST_CAPACITY) list[1 + slot] = column << 20 | t;
}

// Steps for a unit of power. The needs allow for the plain margins, so a faint column is raised by the rest of its own.
INLINE float gain_of(Column column, Folds folds, float mean) {
  const float margin = fmax(folds.margin, folds.triplet_margin);
  return mean > 0 ? folds.scale / (mean * fmax(1 - 2 * margin * (doubt_of(column, mean) - 1), 0.1f)) : 0;
}

// Rounds up to steps. A sign that is not searched becomes flat.
INLINE void quantise(Column column, Folds folds, int length, float2 means, WINDOWS uint* x, uint bias,
                     local uint* list) {
  const int id = get_local_id(0), step = GROUP / folds.width;
  const float2 gain = (float2)(gain_of(column, folds, means.x), gain_of(column, folds, means.y));
  const float2 base = select((float2)folds.scale, (float2)0.5f, means > 0);
  ROLLED_FOR (int from = id / folds.width; from < length; from += ROUND * step) {
    Both round[ROUND];
#if PARKS_POWERS
    UNROLLED_FOR (int k = 0; k < ROUND; k++) round[k] = k * step < length - from ? (x + from)[k * step] : 0;
#else
    load_round(round, column, from, step, length);
#endif
    uint large = 0;
    UNROLLED_FOR (int k = 0; k < ROUND; k++) {
      // Adding 2^23 rounds to an integer in the low bits, far faster than a conversion.
      const uint2 halves = as_uint2(fmin(mad(to_floats(round[k]), gain, base), (float)CLAMP) + 0x1p23f);
      const uint word = as_uint(as_ushort4(halves).xz);
      if (k * step < length - from) (x + from)[k * step] = word;
      if (is_large(word, bias)) large |= 1 << k;
    }
    while (WINDOW_WORDS && large) {
      const int t = from + take_bit(&large) * step;
      if (t < length) list_large(id % folds.width, t, list);
    }
  }
}

// Lists for the triplet search what may be high among the large elements.
INLINE void list_highs(Triplets search, Folds folds, WINDOWS const uint* x, local const uint* list) {
  if (list[0] > LIST_CAPACITY) {
    if (get_local_id(0) == 0) search.highs[0] = search.capacity + 1;
    return;
  }
  for (int entry = get_local_id(0); entry < list[0]; entry += GROUP) {
    const int column = list[1 + entry] >> 20, t = list[1 + entry] & 0xfffff;
    const uint word = x[column * folds.pitch + t];
    EACH (sign, 2, 2) {
      const uint slot = 2 * column + sign;
      if ((word >> 16 * sign & 0xffff) >= high_steps(folds) && search.means[slot] > 0) list_high(search, slot, t);
    }
  }
}

// Tries this slice's p through each listed element. A clamped element marks them all.
INLINE void level_0(Screen screen, const int n, WINDOWS const uint* x, local const uint* list) {
  const int length = screen.length, needed = need(screen, n, 0), last = highest_p(length, n);
  const int lanes = length > 2048 ? GROUP : length > 256 ? 32 : 8, id = get_local_id(0);
  const int first = lowest_p(length, n) + screen.slice * lanes + id % lanes, step = lanes * screen.folds.slices;
  if (list[0] > LIST_CAPACITY) {  // nothing like noise
    for (int column = id / lanes; column < screen.folds.width; column += GROUP / lanes) {
      for (int p = first; p <= last; p += step) mark(screen, column, n, p);
    }
    return;
  }
  for (int entry = id / lanes; entry < list[0]; entry += GROUP / lanes) {
    const int column = list[1 + entry] >> 20, t = list[1 + entry] & 0xfffff;
    WINDOWS const uint* window = x + column * screen.folds.pitch;
    const int large = larger_half(window[t]);
    if (large * n < needed && large < CLAMP) continue;
    for (uint p = first; p <= last; p += step) {
      int phase = t;
      EACH (m, n, 5)
        if (ROW_START(n, m, p) <= t) phase = t - ROW_START(n, m, p);
      uint fold = 0;
      EACH (m, n, 5) fold += window[min(phase + (int)ROW_START(n, m, p), length - 1)];
      if (larger_half(fold) >= needed || large >= CLAMP) mark(screen, column, n, p);
    }
  }
}

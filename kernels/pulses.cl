// The pulse kernels, which also search their windows for triplets, and the float folds that confirm marked chains.

// A window with this many chains that may be logged is left to the host, which bounds the time and the records.
#define MANY_CHAINS 12

// Raises `best` to the chain's highest score. All work-items of the group must come here.
INLINE void score_chain(Screen screen, global const Limit* limits, Column column, uint sign, float mean, int chain,
                        local float* fold, local int* best) {
  const int length = screen.length, id = get_local_id(0);
  const int n = chain >= first_chain(length, 5) ? 5 : chain >= first_chain(length, 4) ? 4 : 3;
  const int p = highest_p(length, n) - (chain - first_chain(length, n)), fewest = lowest_p(length, n) / (n - 1);
  int d = p / (n - 1);
  float score = 0;
  for (int level = 0; level < screen.folds.levels; level++, d /= 2) {
    const int h = (d + 1) / 2;
    float top = 0;
    for (int i = id; i < h; i += GROUP) {  // each level is stored already halved
      const int j = min(i + h, d - 1);
      float a = 0, b = 0;
      if (level == 0) {
        EACH (m, n, 5) {
          a += of_sign(power_at(column, i + ROW_START(n, m, p)), sign);
          b += of_sign(power_at(column, j + ROW_START(n, m, p)), sign);
        }
      } else {
        a = fold[i];
        b = fold[j];
      }
      top = fmax(top, fmax(a, b));
      if (i + h < d) fold[i] = a + b;
    }
    const Limit limit = limits[(n - 3) * MAX_LEVELS + level];
    const float adds = n << level;
    score = fmax(score, (top / mean - adds) / (limit.lowest + limit.slope * (d - (fewest >> level)) - adds));
    SYNC();
  }
  if (score > 0.01f) atomic_max(best, as_int(score));
  SYNC();
}

// Confirms and offers the marked chains of one sign of a column.
INLINE void confirm(global Report* report, Screen screen, global const Limit* limits, Column column, uint sign,
                    float mean, local const uint* marks, local float* fold, local int* best) {
  int loggable = 0;
  for (int word = 0; word < screen.folds.marks; word++) {
    for (uint left = marks[word]; left && loggable < MANY_CHAINS;) {
      Record record = record_of(column, sign, PULSE);
      record.chain = word * 32 + take_bit(&left);
      if (get_local_id(0) == 0) *best = 0;
      score_chain(screen, limits, column, sign, mean, record.chain, fold, best);
      record.value = as_float(*best);
      record.tolerance = screen.folds.margin * doubt_of(column, mean) * fmax(record.value, 1.0f);
      loggable += record.value + record.tolerance >= 1;
      if (get_local_id(0) == 0) {
        offer(report, record, 1);
        if (loggable == MANY_CHAINS) append_unclaimed(report, record_of(column, sign, PULSE));
      }
      SYNC();
    }
  }
}

// Lower is always safe; the caps keep the biased half-words in range.
INLINE int steps_needed(Folds folds, Limit limit, int n, int level, float bar) {
  const int cap = level == 1 || level == 2 ? 0x4000 : level == 3 ? 0x7fff : 0x3fffffff;
  const float adds = n << level, needed = (adds + bar * (limit.lowest - adds)) * SAFETY * folds.scale;
  return level < folds.levels ? (int)clamp(needed, 0.0f, (float)cap) : cap;
}

#if !WINDOW_WORDS
// One work-group for each column. It takes `pitch` words of `quantised`, and its means take the last two.
// There a sign that is not searched has -1, so that memory which was wiped does not pass for one.
KERNEL(GROUP)
quantise_windows(uint first_group, global Report* report, global Job* jobs, global const Power* restrict powers,
                 Series series, Folds folds, global uint* quantised) {
  local float2 sums[GROUP];
  const uint number = start_group(first_group, report);
  const Column column = column_at(jobs, powers, series, number);
  global uint* x = quantised + number * folds.pitch;
  const float2 means = window_means(report, jobs, column, folds, series.length, x, sums, true);
  quantise(column, folds, series.length, means, x, 0, 0);
  for (int t = series.length + get_local_id(0); t < folds.pitch - 2; t += GROUP) x[t] = 0;
  if (get_local_id(0) == 0) vstore2(as_uint2(select((float2)-1, means, means > 0)), 0, x + folds.pitch - 2);
}
#endif

// `slices` work-groups for each `width` columns.
KERNEL(GROUP)
pulses(uint first_group, global Report* report, global Job* jobs, global const Power* restrict powers, Series series,
       Folds folds, global const Limit* restrict limits, global const uint* restrict quantised) {
  local uint2 work[WORK_WORDS / 2];
  local uint marks[MARK_WORDS + 1];
  local int needs[3 * MAX_LEVELS], best;
  local float2 column_means[MAX_WIDTH];
  local uint reported[(MAX_WIDTH + 15) / 16];
  local uint *list = (local uint*)work, *highs = list + 1 + LIST_CAPACITY;
  const uint id = get_local_id(0), group = start_group(first_group, report);
  const uint first_column = group / folds.slices * folds.width, own = id % folds.width;
  const Screen screen = {folds, series.length, group % folds.slices, needs, marks};

  const float bar = fmin(bar_of(report, PULSE), 1.0f) - folds.margin;
  for (uint i = id; i < 3 * MAX_LEVELS; i += GROUP) {
    needs[i] = steps_needed(folds, limits[i], 3 + i / MAX_LEVELS, i % MAX_LEVELS, bar);
  }
  for (uint i = id; i <= MARK_WORDS; i += GROUP) marks[i] = 0;
  if (id < (MAX_WIDTH + 15) / 16) reported[id] = 0;

#if WINDOW_WORDS
  local uint x[WINDOW_WORDS];
  const Column column = column_at(jobs, powers, series, first_column + own);
  local uint* window = x + own * folds.pitch;
  for (int t = series.length + id / folds.width; t < folds.pitch; t += GROUP / folds.width) window[t] = 0;
  if (id < 32) x[folds.width * folds.pitch + id] = 0;
  const float2 means =
      window_means(report, jobs, column, folds, series.length, window, (local float2*)work, screen.slice == 0);
  if (id < folds.width) column_means[id] = means;
  if (id == 0) list[0] = highs[0] = 0;
  SYNC();
  quantise(column, folds, series.length, means, window, large_bias(screen), list);
#else
  global const uint* x = quantised + first_column * folds.pitch;
  if (id == 0) {
    const float2 means = as_float2(vload2(0, x + folds.pitch - 2));
    if (!all(means > 0 || means == -1)) append(report, (Record){series.first_job, 0, KINDS});  // the host refuses it
    column_means[0] = fmax(means, 0.0f);
    list[0] = highs[0] = 0;
  }
  SYNC();
  const uint bias = large_bias(screen);
  for (int t = id; t < series.length; t += GROUP) {
    if (is_large(x[t], bias)) list_large(0, t, list);
  }
#endif
  SYNC();
  const Triplets triplets = {report,
                             jobs,
                             powers,
                             series,
                             first_column,
                             2 * folds.width,
                             folds.triplet_threshold,
                             folds.triplet_margin,
                             (local float*)column_means,
                             highs,
                             HIGHS_CAPACITY,
                             reported};
  if (folds.triplet_threshold > 0 && screen.slice == 0) list_highs(triplets, folds, x, list);
  SYNC();
  pair_highs(triplets);
  level_0(screen, 3, x, list);
  level_0(screen, 4, x, list);
  level_0(screen, 5, x, list);
  if (TRIPS) SYNC();
  if (TRIPS || folds.levels > 1) {
    fold_chains(screen, 3, TILE3, x, work);
    fold_chains(screen, 4, TILE4, x, work);
    fold_chains(screen, 5, TILE5, x, work);
  }
  SYNC();

  for (int slot = 0; slot < 2 * folds.width && marks[MARK_WORDS]; slot++) {
    const float mean = of_sign(column_means[slot / 2], slot % 2);
    if (mean > 0) {
      confirm(report, screen, limits, column_at(jobs, powers, series, first_column + slot / 2), slot % 2, mean,
              marks + slot / 2 * folds.marks, (local float*)work, &best);
    }
  }
}

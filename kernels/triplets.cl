// The triplet screen, for pairs that are not folded; the pulse kernel does it for the others.
// A work-group takes GROUP >> log_lanes columns, each shared by its lanes. One reading shows that nearly all columns
// lack three high elements, and only the others are read again.
//
// Build constant: GROUP.

#define MOST_HIGHS 1024

KERNEL(GROUP)
triplets(uint first_group, global Report* report, global Job* jobs, global const Power* restrict powers, Series series,
         uint log_lanes, float threshold, float margin) {
  local float2 sums[GROUP], column_means[GROUP];
  local uint slot_highs[2 * GROUP];  // exact up to three
  local uint highs[1 + MOST_HIGHS], reported[GROUP / 16];
  const uint id = get_local_id(0), lanes = 1 << log_lanes, width = GROUP >> log_lanes;
  const uint own = id & (width - 1), lane = (id << log_lanes) / GROUP;
  const Triplets search = {report,
                           jobs,
                           powers,
                           series,
                           start_group(first_group, report) * width,
                           2 * width,
                           threshold,
                           margin,
                           (local float*)column_means,
                           highs,
                           MOST_HIGHS,
                           reported};
  const Column column = column_of_slot(search, 2 * own);

  float2 sum = 0, top = 0, second = 0;
  ROLLED_FOR (uint from = lane; from < series.length; from += ROUND * lanes) {
    Both round[ROUND];
    load_round(round, column, from, lanes, series.length);
    UNROLLED_FOR (int k = 0; k < ROUND; k++) {
      const float2 power = to_floats(round[k]);
      sum += power;
      second = fmax(second, fmin(top, power));
      top = fmax(top, power);
    }
  }
  sums[id] = sum;
  slot_highs[id] = slot_highs[GROUP + id] = 0;
  if (id < GROUP / 16) reported[id] = 0;
  if (id == 0) highs[0] = 0;
  SYNC();
  sum = 0;
  for (uint i = own; i < GROUP; i += width) sum += sums[i];
  const float2 means = usable_means(report, jobs, column, 1 << TRIPLET, sum / series.length, lane == 0);
  const float2 high = (float2)(perhaps_high(search, column, means.x), perhaps_high(search, column, means.y));
  const int2 has_high = top >= high && means > 0;
  if (lane == 0) column_means[own] = means;
  if (has_high.x) atomic_add(&slot_highs[2 * own], second.x >= high.x ? 3 : 1);
  if (has_high.y) atomic_add(&slot_highs[2 * own + 1], second.y >= high.y ? 3 : 1);
  SYNC();
  const int2 crowded = has_high && (uint2)(slot_highs[2 * own], slot_highs[2 * own + 1]) >= 3;
  if (any(crowded)) {
    for (uint from = lane; from < series.length; from += ROUND * lanes) {
      Both round[ROUND];
      load_round(round, column, from, lanes, series.length);
      uint found = 0;
      UNROLLED_FOR (int k = 0; k < ROUND; k++) {
        const int2 is_high = crowded && to_floats(round[k]) >= high;
        found |= (uint)((is_high.x & 1) | (is_high.y & 2)) << 2 * k;
      }
      while (found) {
        const uint bit = take_bit(&found);
        list_high(search, 2 * own + bit % 2, from + bit / 2 * lanes);
      }
    }
  }
  SYNC();
  pair_highs(search);
}

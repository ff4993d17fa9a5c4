// The triplet screen. A work-group takes GROUP >> log_lanes columns, each shared by its lanes. One reading shows
// that nearly all columns lack three high elements; the others are read again, and their high elements paired.
//
// Build constant: GROUP.

#define MOST_HIGHS 1024

// Slots number the work-group's columns and signs.
#define SLOTS (2 * GROUP)
#define SLOT_SHIFT 20  // a listed element is its slot and its time, in one word

INLINE bool has_gap(Column column, uint sign, uint from, uint to, float surely_high) {
  for (uint t = from; t < to; t++) {
    if (of_sign(power_at(column, t), sign) < surely_high) return true;
  }
  return false;
}

INLINE bool may_be_triplet(Column column, uint sign, uint a, uint b, float high, float surely_high) {
  const float middle = of_sign(fmax(power_at(column, (a + b) / 2), power_at(column, (a + b + 1) / 2)), sign);
  return middle >= high && has_gap(column, sign, a + 1, (a + b) / 2, surely_high) &&
         has_gap(column, sign, (a + b) / 2 + 1, b, surely_high);
}

KERNEL(GROUP)
triplets(uint first_group, global Report* report, global Job* jobs, global const Power* restrict powers, Series series,
         uint log_lanes, float threshold, float margin) {
  local float2 sums[GROUP];
  local float slot_means[SLOTS];
  local uint slot_highs[SLOTS], slot_tops[SLOTS];  // at least so many, unless under three; float bits
  local uint highs[MOST_HIGHS], high_count;
  const uint id = get_local_id(0), lanes = 1 << log_lanes, width = GROUP >> log_lanes;
  const uint own = id % width, lane = id / width, first_column = start_group(first_group, report) * width;
  const Column column = column_at(jobs, powers, series, first_column + own);

  float2 sum = 0, top = 0, second = 0;
#pragma unroll 16
  for (uint t = lane; t < series.length; t += lanes) {
    const float2 power = power_at(column, t);
    sum += power;
    second = fmax(second, fmin(top, power));
    top = fmax(top, power);
  }
  sums[id] = sum;
  slot_highs[id] = slot_highs[GROUP + id] = slot_tops[id] = slot_tops[GROUP + id] = 0;
  if (id == 0) high_count = 0;
  SYNC();
  sum = 0;
  for (uint i = own; i < GROUP; i += width) sum += sums[i];
  const float2 means = usable_means(report, jobs, column, TRIPLET, sum / series.length, lane == 0);
  const float2 high = select((float2)INFINITY, means * (threshold * (1 - margin)), means > 0);
  UNROLLED_FOR (uint sign = 0; sign < 2; sign++) {
    if (lane == 0) slot_means[2 * own + sign] = of_sign(means, sign);
    if (!(of_sign(top, sign) >= of_sign(high, sign)) || of_sign(means, sign) == 0) continue;
    atomic_add(&slot_highs[2 * own + sign], of_sign(second, sign) >= of_sign(high, sign) ? 3 : 1);
    atomic_max(&slot_tops[2 * own + sign], as_uint(of_sign(top, sign)));
  }
  SYNC();
  const int2 crowded = top >= high && (uint2)(slot_highs[2 * own], slot_highs[2 * own + 1]) >= 3;
  if (any(crowded)) {
    for (uint from = lane; from < series.length; from += 16 * lanes) {
      uint found = 0;  // first, so that the loads overlap
      UNROLLED_FOR (uint k = 0; k < 16; k++) {
        const int2 is_high = crowded && power_at(column, min(from + k * lanes, series.length - 1)) >= high;
        if (from + k * lanes < series.length) found |= ((is_high.x & 1) | (is_high.y & 2)) << 2 * k;
      }
      for (; found; found &= found - 1) {
        const uint bit = popcount((found & -found) - 1), at = atomic_inc(&high_count);
        if (at < MOST_HIGHS) highs[at] = (2 * own + bit % 2) << SLOT_SHIFT | (from + bit / 2 * lanes);
      }
    }
  }
  SYNC();
  if (high_count > MOST_HIGHS) {  // nothing like noise
    for (uint sign = 0; sign < 2 && lane == 0; sign++) {
      if (slot_highs[2 * own + sign] >= 3) append_unclaimed(report, record_of(column, sign, TRIPLET));
    }
    return;
  }
  for (uint i = id; i < high_count; i += GROUP) {
    const uint slot = highs[i] >> SLOT_SHIFT, sign = slot % 2, a = highs[i] - (slot << SLOT_SHIFT);
    const Column listed = column_at(jobs, powers, series, first_column + slot / 2);
    const float level = slot_means[slot] * threshold;
    for (uint j = 0; j < high_count; j++) {
      const uint b = highs[j] - (slot << SLOT_SHIFT);
      if (b < a + 4 || b >= series.length) continue;
      if (!may_be_triplet(listed, sign, a, b, level * (1 - margin), level * (1 + margin))) continue;
      Record record = record_of(listed, sign, TRIPLET);
      record.value = as_float(slot_tops[slot]) / slot_means[slot];
      record.tolerance = record.value * margin;
      record.may_log = 1;
      if (atomic_xchg(&slot_highs[slot], 0)) append(report, record);
      break;
    }
  }
}

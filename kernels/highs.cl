// The end of the triplet search: pairs up the high elements that a work-group has listed.

#define SLOT_SHIFT 20  // a listed element is its slot and its time, in one word

// Slots number the work-group's columns and signs.
typedef struct {
  global Report* report;
  global Job* jobs;
  global const Power* powers;
  Series series;
  uint first_column, slots;
  float threshold, margin;
  local const float* means;  // by slot; 0 if it is not searched
  local uint* highs;         // the first word counts the others, and starts as 0
  uint capacity;
  local uint* reported;  // a bit for each slot, which starts as 0
} Triplets;

INLINE Column column_of_slot(Triplets search, uint slot) {
  return column_at(search.jobs, search.powers, search.series, search.first_column + slot / 2);
}

// No element below this is high.
INLINE float perhaps_high(Triplets search, Column column, float mean) {
  return mean > 0 ? mean * search.threshold * (1 - search.margin * doubt_of(column, mean)) : INFINITY;
}

INLINE void list_high(Triplets search, uint slot, uint t) {
  const uint at = atomic_inc(search.highs);
  if (at < search.capacity) search.highs[1 + at] = slot << SLOT_SHIFT | t;
}

INLINE bool has_gap(Column column, uint sign, uint from, uint to, float surely_high) {
  for (uint t = from; t < to; t++) {
    if (of_sign(power_at(column, t), sign) < surely_high) return true;
  }
  return false;
}

INLINE bool may_be_triplet(Triplets search, Column column, uint slot, uint a, uint b) {
  const uint sign = slot % 2, centre = (a + b) / 2;
  const float high = perhaps_high(search, column, search.means[slot]);
  const float surely_high = 2 * search.threshold * search.means[slot] - high;
  return of_sign(fmax(power_at(column, centre), power_at(column, (a + b + 1) / 2)), sign) >= high &&
         has_gap(column, sign, a + 1, centre, surely_high) && has_gap(column, sign, centre + 1, b, surely_high);
}

INLINE void report_triplet(Triplets search, Column column, uint slot) {
  if (atomic_or(search.reported + slot / 32, 1u << slot % 32) >> slot % 32 & 1) return;
  Record record = record_of(column, slot % 2, TRIPLET);
  for (uint i = 1; i <= search.highs[0]; i++) {
    const uint t = search.highs[i] - (slot << SLOT_SHIFT);
    if (t < search.series.length) record.value = fmax(record.value, of_sign(power_at(column, t), slot % 2));
  }
  record.value /= search.means[slot];
  record.tolerance = record.value * search.margin * doubt_of(column, search.means[slot]);
  record.may_log = 1;
  append(search.report, record);
}

// The list must have all high elements of every slot with three or more.
INLINE void pair_highs(Triplets search) {
  const uint count = search.highs[0];
  if (count > search.capacity) {  // nothing like noise
    for (uint slot = get_local_id(0); slot < search.slots; slot += GROUP) {
      if (search.means[slot] > 0)
        append_unclaimed(search.report, record_of(column_of_slot(search, slot), slot % 2, TRIPLET));
    }
    return;
  }
  for (uint i = get_local_id(0); i < count && count >= 3; i += GROUP) {
    const uint slot = search.highs[1 + i] >> SLOT_SHIFT, a = search.highs[1 + i] - (slot << SLOT_SHIFT);
    for (uint j = 1; j <= count; j++) {
      const uint b = search.highs[j] - (slot << SLOT_SHIFT);
      if (b < a + 4 || b >= search.series.length) continue;
      const Column column = column_of_slot(search, slot);
      if (!may_be_triplet(search, column, slot, a, b)) continue;
      report_triplet(search, column, slot);
      break;
    }
  }
}

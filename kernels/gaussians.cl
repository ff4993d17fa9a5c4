// The Gaussian screen. A work-group takes WIDTH columns and turns each into running sums over its STEPS steps of
// time. Two differences of those then bound an offset's peak over its floor, and only the few offsets that reach
// `least_peak` are fitted. opencl/gaussian_bounds.hpp explains that number and the tables.
//
// Build constants: STEPS (gauss_pot_length), WIDTH.

#define OWN_STEPS 8  // of each work-item
#define LANES ((STEPS + OWN_STEPS - 1) / OWN_STEPS)
#define CHISQR_BANDS 8

// A floor that is a smaller part of the mean drowns in the rounding of the running sums.
#define LEAST_FLOOR (1.0f / 64)

// The cuts are already widened by `margin`, which is relative.
typedef struct {
  int radius, first_offset;
  float peak_scale, margin;
  float power_thresh, chisqr_thresh;
  float least_peak;                // over the floor
  float logged_peak, logged_null;  // what logs a fit
  // A fit that is not logged matters if its chisqr is in a band whose least null_chisqr it reaches.
  float band_start[CHISQR_BANDS], band_null[CHISQR_BANDS];
} Cuts;

typedef struct {
  float weight;        // at this distance
  float floor_steps;   // at this offset: how many steps make the floor
  float peak_weights;  // at this offset: the sum of the weights within the radius
  float unused;
} Row;

// `below` points to a column's first running sum.
INLINE float2 sum_within(local const float2* below, int offset, int radius) {
  return below[min(offset + radius + 1, STEPS) * WIDTH] - below[max(offset - radius, 0) * WIDTH];
}

INLINE void fit(global Report* report, global Job* jobs, Column column, uint sign, local const float2* below,
                int offset, const Cuts* cuts, global const Row* rows, uint spectra_per_step) {
  const float total = of_sign(below[STEPS * WIDTH], sign);
  const float floor = (total - of_sign(sum_within(below, offset, 2 * cuts->radius), sign)) / rows[offset].floor_steps;
  Record record = record_of(column, sign, GAUSSIAN);
  if (!(floor >= fmax(column.faintest * spectra_per_step, total * (LEAST_FLOOR / STEPS)))) {
    distrust(report, jobs, record);
    return;
  }
  const float per_floor = 1 / floor;
  float peak = 0;
  for (int i = max(offset - cuts->radius, 0); i <= min(offset + cuts->radius, STEPS - 1); i++) {
    peak += (of_sign(sum_within(below, i, 0), sign) * per_floor - 1) * rows[abs(i - offset)].weight;
  }
  peak *= cuts->peak_scale;
  if (peak < cuts->least_peak) return;

  float top = 0;
  for (int i = 0; i < STEPS; i++) {
    const float power = of_sign(sum_within(below, i, 0), sign), excess = power * per_floor - 1;
    const float expected = peak * rows[abs(i - offset)].weight, per_noise = 1 / (2 * sqrt(fmax(expected, 0.0f)) + 1);
    record.chisqr += (excess - expected) * (excess - expected) * per_noise;
    record.null_chisqr += excess * excess * per_noise;
    top = fmax(top, power);
  }
  record.chisqr *= (float)spectra_per_step / STEPS;
  record.null_chisqr *= (float)spectra_per_step / STEPS;
  record.value = top * STEPS / total;
  record.tolerance = record.value * cuts->margin;
  if (record.value < cuts->power_thresh || record.chisqr > cuts->chisqr_thresh) return;
  record.may_log = peak >= cuts->logged_peak && record.null_chisqr >= cuts->logged_null;
  float least_null = cuts->band_null[0];
  UNROLLED_FOR (int band = 1; band < CHISQR_BANDS; band++) {
    if (record.chisqr >= cuts->band_start[band]) least_null = cuts->band_null[band];
  }
  if (record.may_log || record.null_chisqr >= least_null) append(report, record);
}

KERNEL(WIDTH* LANES)
gaussians(uint first_group, global Report* report, global Job* jobs, global const Power* restrict powers, Series series,
          Cuts cuts, global const Row* restrict rows) {
  local float2 running[(LANES * OWN_STEPS + 1) * WIDTH], lane_sums[LANES * WIDTH];
  const uint id = get_local_id(0), own = id % WIDTH, lane = id / WIDTH, spectra_per_step = series.length / STEPS;
  const int first_step = lane * OWN_STEPS;
  const Column column = column_at(jobs, powers, series, start_group(first_group, report) * WIDTH + own);

  float2 steps[OWN_STEPS];
  UNROLLED_FOR (int k = 0; k < OWN_STEPS; k++) steps[k] = 0;
#pragma unroll 2
  for (uint s = 0; s < spectra_per_step; s++) {
    UNROLLED_FOR (int k = 0; k < OWN_STEPS; k++) {
      if (STEPS % OWN_STEPS == 0 || first_step + k < STEPS)
        steps[k] += power_at(column, (first_step + k) * spectra_per_step + s);
    }
  }
  UNROLLED_FOR (int k = 1; k < OWN_STEPS; k++) steps[k] += steps[k - 1];
  lane_sums[id] = steps[OWN_STEPS - 1];
  SYNC();
  float2 before = 0, total = 0;
  UNROLLED_FOR (uint i = 0; i < LANES; i++) {
    if (i == lane) before = total;
    total += lane_sums[i * WIDTH + own];
  }
  local float2* below = running + own;
  if (lane == 0) below[0] = 0;
  UNROLLED_FOR (int k = 0; k < OWN_STEPS; k++) below[(first_step + k + 1) * WIDTH] = before + steps[k];
  const int2 usable = usable_means(report, jobs, column, GAUSSIAN, total / series.length, lane == 0) > 0;
  SYNC();

  // No weight exceeds 1, so peak / peak_scale <= the sum within the radius - floor * peak_weights.
  const float least_excess = cuts.least_peak / cuts.peak_scale;
  uint suspects = 0;
  UNROLLED_FOR (int k = 0; k < OWN_STEPS; k++) {
    const int offset = first_step + k;
    if (offset < cuts.first_offset || offset >= STEPS - cuts.first_offset) continue;
    const float2 near = sum_within(below, offset, 2 * cuts.radius);
    const float2 needed = (total - near) * (least_excess + rows[offset].peak_weights);
    if (!any(near * rows[offset].floor_steps >= needed) || rows[offset].floor_steps == 0) continue;
    const int2 passed = usable & (sum_within(below, offset, cuts.radius) * rows[offset].floor_steps >= needed);
    suspects |= ((passed.x & 1) | (passed.y & 2)) << 2 * k;
  }
  for (; suspects; suspects &= suspects - 1) {
    const uint bit = popcount((suspects & -suspects) - 1);
    fit(report, jobs, column, bit % 2, below, first_step + bit / 2, &cuts, rows, spectra_per_step);
  }
}

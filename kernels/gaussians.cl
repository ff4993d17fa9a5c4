// The Gaussian screen. A work-group takes WIDTH columns and turns each into running sums over its STEPS steps of
// time. Two differences of those then bound the peak over the floor at two neighbouring offsets, and only the few
// that may reach `least_peak` are fitted. science/gaussian_bounds.hpp explains that number and the bands.
//
// Build constants: STEPS (gauss_pot_length), WIDTH.

#define OWN_STEPS 16  // of each work-item
#define LANES ((STEPS + OWN_STEPS - 1) / OWN_STEPS)
#define CHISQR_BANDS 8

// A floor that is a smaller part of the mean drowns in the rounding of the running sums.
#define LEAST_FLOOR (1.0f / 64)

typedef struct {
  int radius, first_offset;
  float peak_scale, margin;
  float power_thresh, chisqr_thresh;
  float least_peak;                // over the floor
  float logged_peak, logged_null;  // what logs a fit
  // A fit that is not logged matters if its chisqr is in a band whose least null_chisqr it reaches.
  float band_start[CHISQR_BANDS], band_null[CHISQR_BANDS];
} Cuts;

// An even offset and the next. Neither has a peak over the floor of p unless
// the sum over `inner` >= (p * per_peak + base) * the sum outside `outer`.
typedef struct {
  int outer_start, inner_start, inner_end, outer_end;
  float per_peak, base;  // an infinite base: neither offset is searched
  float unused[2];
} __attribute__((aligned(16))) Box;

// An error in a peak is in proportion to the peak and its floor together.
INLINE float lowered_peak(float peak, float margin) { return peak - margin * (peak + 1); }

// `below` points to the first running sum of one sign of a column.
INLINE float sum_of_steps(local const float* below, int start, int end) {
  return below[end * 2 * WIDTH] - below[start * 2 * WIDTH];
}

INLINE void fit(global Report* report, global Job* jobs, Column column, uint sign, local const float* below, int offset,
                const Cuts* cuts, global const float* restrict weights, uint spectra_per_step) {
  const int start = max(offset - 2 * cuts->radius, 0), end = min(offset + 2 * cuts->radius + 1, STEPS);
  if (offset < cuts->first_offset || offset >= STEPS - cuts->first_offset || end - start == STEPS) return;
  const float total = sum_of_steps(below, 0, STEPS);
  const float floor = (total - sum_of_steps(below, start, end)) / (STEPS - (end - start));
  const float doubt = doubt_of(column, floor / spectra_per_step), margin = cuts->margin * doubt;
  Record record = record_of(column, sign, GAUSSIAN);
  if (!(floor >= total * (LEAST_FLOOR / STEPS) && doubt <= MOST_DOUBT)) {
    distrust(report, jobs, record);
    return;
  }
  const float per_floor = 1 / floor;
  weights += STEPS - offset;
  float peak = 0;
  ROLLED_FOR (int i = max(offset - cuts->radius, 0); i <= min(offset + cuts->radius, STEPS - 1); i++) {
    peak += (sum_of_steps(below, i, i + 1) * per_floor - 1) * weights[i];
  }
  peak *= cuts->peak_scale;
  if (peak < lowered_peak(cuts->least_peak, margin)) return;

  float top = 0;
  EIGHTFOLD_FOR (int i = 0; i < STEPS; i++) {
    const float power = sum_of_steps(below, i, i + 1), excess = power * per_floor - 1, expected = peak * weights[i];
    const float per_noise = native_recip(2 * native_sqrt(fmax(expected, 1e-30f)) + 1);
    record.chisqr += (excess - expected) * (excess - expected) * per_noise;
    record.null_chisqr += excess * excess * per_noise;
    top = fmax(top, power);
  }
  // From here on they are the most favourable values that the host may measure.
  record.chisqr *= (1 - margin) * spectra_per_step / STEPS;
  record.null_chisqr *= (1 + margin) * spectra_per_step / STEPS;
  record.value = top * STEPS / total;
  record.tolerance = record.value * margin;
  if (record.value + record.tolerance < cuts->power_thresh || record.chisqr > cuts->chisqr_thresh) return;
  record.may_log = peak >= lowered_peak(cuts->logged_peak, margin) && record.null_chisqr >= cuts->logged_null;
  float least_null = cuts->band_null[0];
  UNROLLED_FOR (int band = 1; band < CHISQR_BANDS; band++) {
    if (record.chisqr >= cuts->band_start[band]) least_null = cuts->band_null[band];
  }
  if (record.may_log || record.null_chisqr >= least_null) append(report, record);
}

// weights[STEPS + d] is the weight at the distance d, of either sign.
KERNEL(WIDTH* LANES)
gaussians(uint first_group, global Report* report, global Job* jobs, global const Power* restrict powers, Series series,
          Cuts cuts, global const Box* restrict boxes, global const float* restrict weights) {
  local float2 running[(LANES * OWN_STEPS + 1) * WIDTH], lane_sums[LANES * WIDTH];
  const uint id = get_local_id(0), own = id % WIDTH, lane = id / WIDTH, spectra_per_step = series.length / STEPS;
  const int first_step = lane * OWN_STEPS;
  const Column column = column_at(jobs, powers, series, start_group(first_group, report) * WIDTH + own);

  float2 steps[OWN_STEPS];
  Column from = later(column, first_step * spectra_per_step);
  UNROLLED_FOR (int k = 0; k < OWN_STEPS; k++) steps[k] = 0;
  ROLLED_FOR (uint s = 0; s < spectra_per_step; s++, from = later(from, 1)) {
    UNROLLED_FOR (int k = 0; k < OWN_STEPS; k++) {
      if (STEPS % OWN_STEPS == 0 || first_step + k < STEPS) steps[k] += power_at(from, k * spectra_per_step);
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
  const float2 means =
      usable_means(report, jobs, column, 1 << GAUSSIAN, total * native_recip((float)series.length), lane == 0);
  SYNC();

  const float least_mean = means.x == 0 || means.y == 0 ? means.x + means.y : fmin(means.x, means.y);
  if (least_mean == 0) return;
  const float least_peak = lowered_peak(cuts.least_peak, cuts.margin * doubt_of(column, least_mean));
  uint suspects = 0;
  UNROLLED_FOR (int k = 0; k < OWN_STEPS / 2; k++) {
    const Box box = boxes[first_step / 2 + k];
    const float2 outside = total - (below[box.outer_end * WIDTH] - below[box.outer_start * WIDTH]);
    const float2 inside = below[box.inner_end * WIDTH] - below[box.inner_start * WIDTH];
    const float ratio = mad(least_peak, box.per_peak, box.base);
    if (inside.x >= ratio * outside.x) suspects |= 3u << 2 * k;
    if (inside.y >= ratio * outside.y) suspects |= 3u << (16 + 2 * k);
  }
  suspects &= (means.x > 0 ? 0x0000ffff : 0) | (means.y > 0 ? 0xffff0000 : 0);
  while (suspects) {
    const uint bit = take_bit(&suspects), sign = bit / 16;
    fit(report, jobs, column, sign, (local float*)below + sign, first_step + bit % 16, &cuts, weights,
        spectra_per_step);
  }
}

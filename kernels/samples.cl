// The shape of the fused kernels, and how they get their chirped samples. One program serves one FFT length F.
// Do not build it with -cl-denorms-are-zero: NVIDIA then spends an instruction on each negation.
//
// A sheet is the N values that one pass makes of the samples: for a whole job with half arithmetic, else for a sign.
//
// Build constants
//   LOG_F       the FFT length
//   LOG_L1      with two passes, F = L1 x L2; 0 for one pass
//   LOG_LD      with autocorrelations, the cosine transform is F = LD x L3; else 0
//   LOG_E       values for each work-item of the last pass; the other passes have 32
//   LAST_GROUP  work-group size of the last pass; the other passes have GROUP

#define GROUP 128
#define F (1 << LOG_F)
#define L1 (1 << LOG_L1)
#define LOG_L2 (LOG_F - LOG_L1)
#define L2 (1 << LOG_L2)
#define E (1 << LOG_E)
#define T2 (L2 / E)             // work-items for each transform of the last pass
#define ROWS (LAST_GROUP / T2)  // transforms in one of its work-groups
#define SHEETS_PER_JOB (2 / LANES)
#define MEAN 0x1p-4f  // every spectrum is scaled to this mean power, which keeps even a pure tone in half's range

// A job's first kernel gives each work-item FIRST_E samples, F / FIRST_E apart.
#if LOG_L1
#define FIRST_E 32
#define T1 (L1 / 32)
#define COLUMNS (GROUP / T1)  // transforms in a work-group of the first pass
// Where the first pass leaves bin k1 of the column at `place`: each work-group writes one solid piece.
#define BETWEEN(k1, place) ((place) / COLUMNS * (L1 * COLUMNS) + (k1)*COLUMNS + (place) % COLUMNS)
// The columns are dealt out to places so that the values of one work-item of the last pass lie side by side.
INLINE uint first_sample(uint item) {
  const uint place = item / GROUP * COLUMNS % L2 + item % COLUMNS;
  const uint column = place - place % (PER_STORED * T2) + place % PER_STORED * T2 + place / PER_STORED % T2;
  return item / (F / 32) * F + item % GROUP / COLUMNS * L2 + column;
}
#else
#define FIRST_E E
INLINE uint first_sample(uint item) { return item / T2 * F + item % T2; }
#endif

INLINE uint bundle_of(uint item, int i) {
  return item / 32 * (32 * FIRST_E / PER_SAMPLE) + item % 32 + i / PER_SAMPLE * 32;
}

// Once for a workunit: scales each block to the same mean power, and puts the samples in loading order.
KERNEL(GROUP)
arrange(uint first_group, global Report* report, global const float2* restrict data, float data_scale,
        global const float* restrict levels, global SampleBundle* restrict samples) {
  const uint item = start_group(first_group, report) * GROUP + get_local_id(0), n = first_sample(item);
  const float scale = levels[n / F] > 0 ? data_scale * sqrt(MEAN / F / levels[n / F]) : 0;
  uint4 sum = 0;
  for (int i = 0; i < FIRST_E; i += PER_SAMPLE) {
    SampleBundle bundle;
    UNROLLED_FOR (int k = 0; k < PER_SAMPLE; k++) bundle.at[k] = to_sample(data[n + (i + k) * (F / FIRST_E)] * scale);
    samples[bundle_of(item, i)].all = bundle.all;
    sum += bundle.all;
  }
  atomic_add(&report->written_sum, sum.x + sum.y + sum.z + sum.w);
}

INLINE ulong rate_of_sheet(global const Job* batch, uint sheet) {
  const ulong rate = batch[sheet / SHEETS_PER_JOB].rate;
  return sheet % SHEETS_PER_JOB ? -rate : rate;
}

// The phase is a parabola in i. Its coefficients need 64 bits; after that 32 are good to 1e-7 turns.
INLINE void load_chirped(Complex* v, global const SampleBundle* restrict samples, uint item, ulong rate) {
  const uint middle = first_sample(item) + F / 2;
  const ulong stride = F / FIRST_E, slope = rate * middle;
  const uint c0 = slope * middle >> 32, c1 = slope * 2 * stride >> 32, c2 = rate * stride * stride >> 32;
  samples += bundle_of(item, 0);
  UNROLLED_FOR (int i = 0; i < FIRST_E; i++) {
    const int m = i - FIRST_E / 2;
    const float2 w = phasor_of_turns(c0 + m * c1 + m * m * c2);
    const real c = both(w.x), s = lanes(w.y, -w.y);
    const SampleBundle bundle = {samples[bundle_of(0, i)].all};
    const Complex x = from_sample(bundle.at[i % PER_SAMPLE]);
    v[i] = (Complex){muladd(x.y, neg(s), mul(x.x, c)), muladd(x.x, s, mul(x.y, c))};
  }
}

// What becomes of a spectrum's highest bins and delays, whoever computed them.
//
// Build constants: SPIKE_MARGIN, AUTOCORR_MARGIN, and NATIVE_TRIG (1 to trust native_sin and native_cos).

// A bin this many times its spectrum's mean causes errors in the other bins as large as those of noise.
#define LOUD 32.0f
// Any other bin that loud is itself the spike, but bin 0 above this makes errors beyond SPIKE_MARGIN in 16 bits.
#define SPOILING 256.0f

// exp(i pi x), for |x| <= 1.
INLINE float2 phasor(float x) {
#if NATIVE_TRIG
  return (float2)(native_cos(x * M_PI_F), native_sin(x * M_PI_F));
#else
  // Taylor series of half the angle, good to 3e-7 with any driver.
  const float a = x * M_PI_2_F, a2 = a * a;
  const float s =
      a * mad(a2,
              mad(a2, mad(a2, mad(a2, mad(a2, -1.0f / 39916800, 1.0f / 362880), -1.0f / 5040), 1.0f / 120), -1.0f / 6),
              1.0f);
  const float c = mad(
      a2,
      mad(a2,
          mad(a2, mad(a2, mad(a2, mad(a2, 1.0f / 479001600, -1.0f / 3628800), 1.0f / 40320), -1.0f / 720), 1.0f / 24),
          -0.5f),
      1.0f);
  return (float2)(mad(c, c, -s * s), 2 * s * c);
#endif
}

// The same for a phase in 2^-32 turns.
INLINE float2 phasor_of_turns(uint turns) {
#if NATIVE_TRIG
  const float radians = as_int(turns) * (M_PI_F * 0x1p-31f);
  return (float2)(native_cos(radians), native_sin(radians));
#else
  return phasor(as_int(turns) * 0x1p-31f);
#endif
}

typedef struct {
  global Report* report;
  global Job* jobs;
  global const float* levels;  // each spectrum's mean power, which no chirp changes
  float threshold;             // 0: spikes are not searched
} SpikeSearch;

// Heights below this need not be looked at.
INLINE float lowest_notable_height(SpikeSearch search) {
  const float bar = fmin(bar_of(search.report, SPIKE), search.threshold);
  return search.threshold > 0 ? fmin(bar * (1 - SPIKE_MARGIN) - SPIKE_MARGIN, LOUD) : LOUD;
}

// `height` is a power over its spectrum's mean. Bin 0 is not `searched`, but can be loud.
INLINE void note_height(SpikeSearch search, uint job, uint sign, uint spectrum, float height, bool searched) {
  if (sign >= search.jobs[job].signs) return;
  if (height > LOUD) atomic_max(&search.jobs[job].loudness, as_uint(search.levels[spectrum] * height / LOUD));
  if (search.threshold == 0) return;
  if (!searched) {
    if (PRECISION != FULL && height > SPOILING) atomic_or(&search.jobs[job].spoiled, 1);
    return;
  }
  const Record spike = {job, sign, SPIKE, spectrum, 0, height, SPIKE_MARGIN * fmax(height, 1.0f)};
  offer(search.report, spike, search.threshold);
}

// `share` is some powers of the audited spectrum, over what all of them should add up to.
INLINE void note_energy(global Job* job, float share) {
  atomic_add(&job->energy, convert_uint_sat(mad(share, ENERGY_UNIT, 0.5f)));
}

// `top` and `sum` are the highest and the sum of the squared cosine terms A[j] / A[0], over j >= 1.
INLINE void note_autocorrelation(global Report* report, global Job* jobs, uint job, uint sign, uint spectrum, float top,
                                 float sum, uint fft_length, float threshold) {
  if (sign >= jobs[job].signs) return;
  // An error is about the same at all heights up to the usual threshold.
  const float height = top * fft_length / (1 + sum);
  const Record record = {job, sign, AUTOCORR, spectrum, 0, height, AUTOCORR_MARGIN * fmax(height, 18.0f)};
  if (!(top > 0 && top <= 1.1f && sum > 0)) {
    distrust(report, jobs, record);
  } else if (height + record.tolerance >= fmin(bar_of(report, AUTOCORR), threshold)) {
    offer(report, record, threshold);
  }
}

// Chirp, FFT, powers and spikes, fused: `spectra` in one pass, or `columns` and `rows` in two.
//
// powers[sheet][spectrum][place], if `keeps_powers`. In one pass a bin's place is its number; in two, bin k1 + L1 k2
// is at place k1 L2 + k2.

#if PRECISION == MIXED
typedef half Power;
#define STORE_POWER(value, index, to) vstore_half(value, index, to)
#else
typedef real Power;
#define STORE_POWER(value, index, to) (to)[index] = (value)
#endif

// One work-item's bins of one spectrum.
typedef struct {
  uint job, first_sign, spectrum;
  bool has_bin_0;
  // Read before the transform, which hides the wait for them.
  float notable, level;
  bool audited;
} Share;

INLINE Share share_of(SpikeSearch search, uint first_job, uint sheet, uint spectrum, bool has_bin_0) {
  const uint job = first_job + sheet / SHEETS_PER_JOB;
  return (Share){job,
                 sheet % SHEETS_PER_JOB,
                 spectrum,
                 has_bin_0,
                 lowest_notable_height(search),
                 search.levels[spectrum],
                 search.jobs[job].audited == spectrum};
}

// For the cosine transform the powers are left less their mean, so that no large constant term costs precision.
#define REMOVED (LOG_LD ? MEAN : 0.0f)

INLINE void detect(const Complex* v, real* p, SpikeSearch search, Share share, bool keeps_powers,
                   global Power* powers) {
  real top = literal(0);
  UNROLLED_FOR (int i = 0; i < E; i++) {
    p[i] = muladd(v[i].x, v[i].x, LOG_LD ? muladd(v[i].y, v[i].y, literal(-MEAN)) : mul(v[i].y, v[i].y));
    top = larger(top, i == 0 && share.has_bin_0 ? top : p[i]);
  }
  if (keeps_powers) {
    const real scale = both(share.level / MEAN);
    UNROLLED_FOR (int i = 0; i < E; i++)
      STORE_POWER(mul(LOG_LD ? add(p[i], literal(MEAN)) : p[i], scale), i * T2, powers);
  }
  const real loudest = larger(top, p[0]);
  if (fmax(lane(loudest, 0), lane(loudest, 1)) >= share.notable * MEAN - REMOVED) {
    ROLLED_FOR (int i = 0; i < 2 * LANES; i++) {
      const bool searched = i < LANES;
      const float height = (lane(searched ? top : p[0], i % LANES) + REMOVED) / MEAN;
      if (height >= share.notable && (searched ? height > REMOVED / MEAN : share.has_bin_0)) {
        note_height(search, share.job, share.first_sign + i % LANES, share.spectrum, height, searched);
      }
    }
  }
  if (share.audited) {
    real sum = p[0];
    UNROLLED_FOR (int i = 1; i < E; i++) sum = add(sum, p[i]);
    const float total = (LANES == 2 ? lane(sum, 0) + lane(sum, 1) : lane(sum, 0)) + LANES * E * REMOVED;
    note_energy(search.jobs + share.job, total / (MEAN * F));
  }
}

#if LOG_L1 == 0

// N / E work-items for each sheet.
KERNEL(LAST_GROUP)
spectra(uint first_group, global Report* report, global Job* jobs, uint first_job, uint log_n,
        global const SampleBundle* restrict samples, global const float* restrict levels, float threshold,
        uint keeps_powers, global Power* restrict powers) {
  local uint2 lines[ROWS * PITCH(F, E)];
  const uint id = get_local_id(0), t = id % T2, index = start_group(first_group, report) * LAST_GROUP + id;
  const uint sheet = index >> (log_n - LOG_E), item = index - (sheet << (log_n - LOG_E));
  const SpikeSearch search = {report, jobs, levels, threshold};
  const Share share = share_of(search, first_job, sheet, item / T2, t == 0);
  Complex v[MAX_E];
  real p[E];
  load_chirped(v, samples, item, rate_of_sheet(jobs + first_job, sheet));
  transform(v, LOG_E, LOG_F, t, false, 0, lines + id / T2 * PITCH(F, E));
  detect(v, p, search, share, keeps_powers, powers + (index / T2 * F + t));
}

#else

// The first pass: transforms of length L1 over samples L2 apart. N / 32 work-items for each sheet.
KERNEL(GROUP)
columns(uint first_group, global Report* report, global const Job* restrict jobs, uint first_job, uint log_n,
        global const SampleBundle* restrict samples, global Stored* restrict between) {
  local uint2 lines[COLUMNS * COLUMN_PITCH(L1, 32, COLUMNS)];
  const uint id = get_local_id(0), group = start_group(first_group, report), index = group * GROUP + id;
  const uint sheet = index >> (log_n - 5), item = index - (sheet << (log_n - 5));
  Complex v[MAX_E];
  load_chirped(v, samples, item, rate_of_sheet(jobs + first_job, sheet));
  transform(v, 5, LOG_L1, id / COLUMNS, false, 0, lines + id % COLUMNS * COLUMN_PITCH(L1, 32, COLUMNS));
  between += group * (GROUP * 32) + id;
  UNROLLED_FOR (int i = 0; i < 32; i++) between[i * GROUP] = to_stored(v[i]);
}

// The second pass: row k1 gives the bins k1 + L1 k2. N / E work-items for each sheet.
KERNEL(LAST_GROUP)
rows(uint first_group, global Report* report, global Job* jobs, uint first_job, uint log_n,
     global const StoredBundle* restrict between, global const float* restrict levels, float threshold,
     uint keeps_powers, global Power* restrict powers, global Stored* restrict lags,
     global uint2* restrict lag_totals) {
  local uint2 lines[ROWS * PITCH(L2, E)];
  const uint id = get_local_id(0), t = id % T2, row = id / T2, group = start_group(first_group, report);
  const uint block = group / (L1 / ROWS), first = group % (L1 / ROWS) * (ROWS / 2);
  const uint sheet = block >> (log_n - LOG_F), spectrum = block - (sheet << (log_n - LOG_F));
  const uint k1 = !LOG_LD ? 2 * first + row : row < ROWS / 2 ? first + row : L1 - 1 - (first + row - ROWS / 2);
  const SpikeSearch search = {report, jobs, levels, threshold};
  const Share share = share_of(search, first_job, sheet, spectrum, k1 == 0 && t == 0);
  Complex v[MAX_E];
  real p[E];
  between += (block * F + BETWEEN(k1, t * PER_STORED)) / PER_STORED;
  UNROLLED_FOR (int i = 0; i < E; i++) {
    const StoredBundle bundle = {between[BETWEEN(0, (i - i % PER_STORED) * T2) / PER_STORED].all};
    v[i] = from_stored(bundle.at[i % PER_STORED]);
  }
  transform(v, LOG_E, LOG_L2, t, true, k1 * (1.0f / L1), lines + row * PITCH(L2, E));
  detect(v, p, search, share, keeps_powers, powers + (block * F + k1 * L2 + t));
#if LOG_LD
  if (first == 0 && id < LANES) lag_totals[block * LANES + id] = 0;
  start_cosine_transform(p, first, lines, lags + block * (F / 2));
#endif
}

#endif

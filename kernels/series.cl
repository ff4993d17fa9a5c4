// How the Gaussian, triplet and pulse kernels read a batch's powers: as columns, each one bin over one window of
// time, with both signs side by side in a float2.
//
// Build constant: FAINTEST. The margins hold for a column whose mean is at least this part of its job's loudness.
// Below that they grow with the errors, by a factor of up to MOST_DOUBT; still fainter columns are not judged.

#define MOST_DOUBT 10.0f

typedef struct {
  uint first_job, log_n, log_f;
  uint columns;  // of the whole batch; they are numbered by job, then window, then place
  uint length, windows, advance;
} Series;

#if PRECISION == HALF
typedef uint Power;
#elif PRECISION == MIXED
typedef ushort Power;
#else
typedef float Power;
#endif

typedef struct {
  global const Power* first;
  uint stride, to_other_sign;
  uint job, window, place;
  int signs;       // that are searched: none of bin 0, or past the batch's end
  float faintest;  // the lowest mean power at which the margins hold as they are
} Column;

INLINE Column column_at(global const Job* jobs, global const Power* powers, Series series, uint number) {
  const uint inside = min(number, series.columns - 1), place = inside & ((1 << series.log_f) - 1);
  uint job = inside >> series.log_f, window = 0;
  if (series.windows > 1) {
    window = job % series.windows;
    job /= series.windows;
  }
  const uint start = min(window * series.advance, (1u << (series.log_n - series.log_f)) - series.length);
  powers += (job << (series.log_n + (PRECISION != HALF))) + (start << series.log_f) + place;
  jobs += series.first_job + job;
  const int signs = place != 0 && number < series.columns ? jobs->signs : 0;
  return (Column){powers,
                  1 << series.log_f,
                  1 << series.log_n,
                  series.first_job + job,
                  window,
                  place,
                  signs,
                  as_float(jobs->loudness) * FAINTEST};
}

INLINE Column later(Column column, uint spectra) {
  column.first += spectra * column.stride;
  return column;
}

// The two signs' powers, as they are stored.
#if PRECISION != FULL
typedef uint Both;
INLINE Both both_at(Column column, uint t) {
  global const Power* at = column.first + t * column.stride;
  return PRECISION == HALF ? *at : *at | (uint)at[column.to_other_sign] << 16;
}
INLINE float2 to_floats(Both powers) { return unpack_halves(powers); }
#else
typedef float2 Both;
INLINE Both both_at(Column column, uint t) {
  return (float2)(column.first[t * column.stride], column.first[t * column.stride + column.to_other_sign]);
}
INLINE float2 to_floats(Both powers) { return powers; }
#endif

INLINE float2 power_at(Column column, uint t) { return to_floats(both_at(column, t)); }

// Loads that are in flight together; zeros from `length` on, which must be beyond `from`. A loop left to the compiler
// would wait for each of its last loads in turn.
#define ROUND 16
INLINE void load_round(Both* round, Column column, uint from, uint step, uint length) {
  column = later(column, from);
  UNROLLED_FOR (uint k = 0; k < ROUND; k++, column = later(column, step)) {
    round[k] = k * step < length - from ? both_at(column, 0) : 0;
  }
}

// Removes a set bit and returns its number.
INLINE int take_bit(uint* bits) {
  const int bit = 31 - clz(*bits);
  *bits ^= 1u << bit;
  return bit;
}

INLINE float of_sign(float2 both, uint sign) { return sign ? both.y : both.x; }

INLINE Record record_of(Column column, uint sign, uint kind) {
  return (Record){column.job, sign, kind, column.place, column.window};
}

// The factor on the margins, for powers of this mean.
INLINE float doubt_of(Column column, float mean) { return mean >= column.faintest ? 1 : sqrt(column.faintest / mean); }

// A column's means, with 0 for a sign that is not to be searched. A sign that cannot be judged is given to the
// host, for each of a set of kinds, by the one work-item that `speaks` for the column.
INLINE float2 usable_means(global Report* report, global Job* jobs, Column column, uint kinds, float2 means,
                           bool speaks) {
  const int2 wanted = (int2)(0, 1) < column.signs;
  const int2 trusted = means >= column.faintest * (1 / (MOST_DOUBT * MOST_DOUBT)) && means < INFINITY;
  uint doubtful = ((wanted.x & ~trusted.x) & kinds) | ((wanted.y & ~trusted.y) & kinds << 8);
  while (speaks && doubtful) {
    const uint bit = take_bit(&doubtful);
    Record place = record_of(column, bit / 8, bit % 8);
    place.value = of_sign(means, bit / 8);
    distrust(report, jobs, place);
  }
  return select((float2)0, means, wanted & trusted);
}

// The autocorrelation search of the fused kernels: a cosine transform of each spectrum's powers.
//
// Makhoul's method: with y = the even bins ascending and then the odd bins descending, Y = DFT+(y) and
// r = exp(pi i j / 2F) Y[j], the transform is Re r at j and Im r at F - j. The first pass of Y transforms
// y[n0 + L3 n1] over n1 < LD, two at a time: n0 as the real part and n0 + L3 / 2 as the imaginary part. All of those
// come from one couple of rows, k1 and L1 - 1 - k1, so `rows` does it before the powers leave the work-group.

#if LOG_LD
#define LD (1 << LOG_LD)
#define LOG_L3 (LOG_F - LOG_LD)
#define L3 (1 << LOG_L3)
#define ED (E / 2)
#define TD (LD / ED)
#define PER_COUPLE (L2 / LD)  // transforms; at most T2 / 2
#define T3 (L3 / 32)
#define LAG_COLUMNS (GROUP / T3)
#define SHRINK 0x1p-6f    // keeps the sum of squares in half's range
#define SUM_UNIT 0x1p18f  // fixed point makes a sum independent of the order of the work-groups

// The first pass, in a work-group of `rows` whose rows are first.. and their mirrors. Needs PARTS <= 2.
// lags[j0 / TD][n0][side][j0 % TD], j0 < LD / 2: side 0 has bin j0, and side 1 its mirror LD - j0.
// Bins 0 and LD / 2 are their own mirrors, and share j0 = 0.
INLINE void start_cosine_transform(const real* powers, uint first, local uint2* lines, global Stored* restrict lags) {
  // Split each row by k2 mod PER_COUPLE; then every two neighbours are one complex input.
  const uint id = get_local_id(0), t = id % T2, row = id / T2;
  const int pitch = (L2 + T2) / PER_COUPLE;
  local uint* write = (local uint*)lines + (row * PER_COUPLE + t % PER_COUPLE) * pitch + t / PER_COUPLE;
  SYNC();
  UNROLLED_FOR (int i = 0; i < E; i++) write[i * (T2 / PER_COUPLE)] = as_uint(powers[i]);
  SYNC();
  const uint u = id % TD, sequence = id / TD, d = sequence % PER_COUPLE, couple = sequence / PER_COUPLE;
  const uint odd = (first + couple) % 2, even_k1 = odd ? L1 - 1 - (first + couple) : first + couple;
  const uint even_row = couple + odd * (ROWS / 2), odd_row = even_row ^ (ROWS / 2), n0 = (even_k1 + L1 * d) / 2;
  local const uint2* up = lines + (even_row * PER_COUPLE + d) * (pitch / 2) + u;
  local const uint2* down = lines + (odd_row * PER_COUPLE + PER_COUPLE - 1 - d) * (pitch / 2) + (LD / 2 - 1 - u);
  Complex v[MAX_E];
  UNROLLED_FOR (int i = 0; i < ED / 2; i++) {
    v[i] = from_bits(up[i * TD]);
    v[i + ED / 2] = from_bits(down[-i * TD].yx);
  }
  SYNC();
  transform(v, LOG_E - 1, LOG_LD, u, false, 0, lines + sequence * PITCH(LD, ED));

  lags += n0 * (2 * TD);
  global Stored *low = lags + u, *high = lags + TD + (TD - u) % TD;
  UNROLLED_FOR (int i = 0; i < ED / 2; i++) {
    const uint2 mirror = u ? to_bits(v[ED - 1 - i]) : to_bits(v[i ? ED - i : ED / 2]);
    low[i * (L3 * TD)] = to_stored(v[i]);
    high[i * (L3 * TD)] = to_stored(from_bits(mirror));
  }
}

// What the work-groups of one spectrum and sign have found, in A[j] / A[0] over j >= 1.
typedef struct {
  uint top;  // float bits; infinite if a number left its range
  uint sum;  // in SUM_UNITs
} LagTotals;

// The second pass. Column j0 = 0..LD / 2 gives Y[j0 + LD j1], and each of those is one A[j]. The first work-groups
// do the middle columns, j0 = LD / 2, of all `count` spectra of the batch's sheets.
// totals[spectrum][lane] starts as zeros.
KERNEL(GROUP)
lag_columns(uint first_group, global Report* report, global const Stored* restrict lags, uint count,
            global LagTotals* totals) {
  local uint2 lines[LAG_COLUMNS * COLUMN_PITCH(L3, 32, LAG_COLUMNS)];
  const uint id = get_local_id(0), column = id % LAG_COLUMNS, t = id / LAG_COLUMNS;
  const uint group = start_group(first_group, report), middles = (count + LAG_COLUMNS - 1) / LAG_COLUMNS;
  const bool middle = group < middles;
  const uint index = (middle ? group : group - middles) * LAG_COLUMNS + column;
  const uint spectrum = middle ? min(index, count - 1) : index / (LD / 2), j0 = middle ? LD / 2 : index % (LD / 2);
  lags += spectrum * (F / 2) + j0 % (LD / 2) / TD * (L3 * TD) + t * (2 * TD) + j0 % TD;
  global const Stored *low = lags + (middle ? TD : 0), *high = lags + (j0 ? TD : 0);
  Complex v[MAX_E];
  UNROLLED_FOR (int i = 0; i < 16; i++) {  // separate the two real transforms, each doubled
    const Complex a = from_stored(low[i * (T3 * 2 * TD)]), b = from_stored(high[i * (T3 * 2 * TD)]);
    v[i] = (Complex){add(a.x, b.x), sub(a.y, b.y)};
    v[i + 16] = (Complex){add(a.y, b.y), sub(b.x, a.x)};
  }
  transform(v, 5, LOG_L3, t, true, j0 * (1.0f / LD), lines + column * COLUMN_PITCH(L3, 32, LAG_COLUMNS));

  const float2 base = phasor((j0 + LD * t) * (0.5f / F)) * SHRINK;
  real sum = literal(0), top = literal(0);
  UNROLLED_FOR (int i = 0; i < 32; i++) {
    const Complex w = turned(base, i);
    const real c = i < 16 ? muladd(v[i].x, w.x, mul(v[i].y, neg(w.y))) : muladd(v[i].x, w.y, mul(v[i].y, w.x));
    const real a = i % 16 == 0 && j0 + t == 0 ? literal(0) : mul(c, c);  // not j = 0, not j = F / 2
    sum = add(sum, a);
    top = larger(top, a);
  }

  // Reduce each column, then each group. Columns 0 and LD / 2 hold every A[j] twice.
  local float2* parts = (local float2*)lines;
  SYNC();
  UNROLLED_FOR (int i = 0; i < LANES; i++) {
    const float highest = lane(sum, i) < INFINITY ? lane(top, i) : INFINITY;
    parts[i * GROUP + id] = (float2)(highest, lane(sum, i) * (j0 % (LD / 2) ? 1 : 0.5f));
  }
  SYNC();
  float2 total = 0;
  if (t < LANES) {
    UNROLLED_FOR (int k = 0; k < T3; k++) {
      const float2 part = parts[t * GROUP + k * LAG_COLUMNS + column];
      total = (float2)(fmax(total.x, part.x), total.y + part.y);
    }
    parts[LANES * GROUP + id] = total;
  }
  SYNC();
  if (t < LANES && (middle ? index < count : column == 0)) {
    UNROLLED_FOR (int k = 1; k < LAG_COLUMNS; k++) {
      const float2 part = middle ? (float2)0 : parts[LANES * GROUP + id + k];
      total = (float2)(fmax(total.x, part.x), total.y + part.y);
    }
    const float unit = 1 / (2 * MEAN * SHRINK * F);
    total *= unit * unit;
    atomic_max(&totals[spectrum * LANES + t].top, as_uint(total.x));
    atomic_add(&totals[spectrum * LANES + t].sum, convert_uint_sat(mad(total.y, SUM_UNIT, 0.5f)));
  }
}

// One work-item for each of the `count` totals.
KERNEL(GROUP)
lag_peaks(uint first_group, global Report* report, global Job* jobs, uint first_job, uint log_n,
          global const LagTotals* totals, uint count, float threshold) {
  const uint index = start_group(first_group, report) * GROUP + get_local_id(0);
  if (index >= count) return;
  const uint sheet = index / LANES >> (log_n - LOG_F), spectrum = index / LANES - (sheet << (log_n - LOG_F));
  const float top = as_float(totals[index].top);
  const bool sum_may_have_wrapped = top * (F / 2) * SUM_UNIT >= 0x1p32f;
  note_autocorrelation(report, jobs, first_job + sheet / SHEETS_PER_JOB, sheet % SHEETS_PER_JOB + index % LANES,
                       spectrum, sum_may_have_wrapped ? INFINITY : top, totals[index].sum / SUM_UNIT, F, threshold);
}
#endif

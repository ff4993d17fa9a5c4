// What goes around clFFT's transforms, at full precision and for any FFT length: values[job][sign][spectrum][place].
//
// A long transform takes two passes, F = L1 x L2: transforms of length L1 over the elements L2 apart, then `turn`, then
// transforms of length L2. Element n1 L2 + n2 starts at place n2 L1 + n1, and bin k1 + L1 k2 ends at place k1 L2 + k2.
// With one pass, L1 is 1.

#define GROUP 256
#define SIDE 32  // of a tile, which is what a work-group of `turn` or `square` takes
#define TILE (SIDE * SIDE)

typedef struct {
  uint first_job, jobs;
  uint log_n, log_f, log_l1;
} Layout;

// Of a spectrum's index: what lies in its low bits goes to the top.
INLINE uint rotated(Layout layout, uint index, uint bits) {
  return index >> bits | (index & ((1 << bits) - 1)) << (layout.log_f - bits);
}
INLINE uint element_at(Layout layout, uint place) { return rotated(layout, place, layout.log_l1); }
INLINE uint bin_at(Layout layout, uint place) { return rotated(layout, place, layout.log_f - layout.log_l1); }
INLINE uint place_of_bin(Layout layout, uint bin) { return rotated(layout, bin, layout.log_l1); }

INLINE float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y); }

// One work-item for each sample. Its read is scattered, so it serves all jobs.
KERNEL(GROUP)
chirp(uint first_group, global Report* report, global const Job* restrict jobs, Layout layout,
      global const float2* restrict data, float data_scale, global float2* restrict values) {
  const uint index = start_group(first_group, report) * GROUP + get_local_id(0);
  const uint place = index & ((1 << layout.log_f) - 1), n = index - place + element_at(layout, place);
  const float2 x = data[n] * data_scale;
  for (uint job = 0; job < layout.jobs; job++) {
    const float2 w = phasor_of_turns(jobs[layout.first_job + job].rate * n * n >> 32);
    values[(2 * job << layout.log_n) + index] = times(x, w);
    values[((2 * job + 1) << layout.log_n) + index] = times(x, (float2)(w.x, -w.y));
  }
}

// Between the passes: to[k1][n2] = from[n2][k1] exp(2 pi i k1 n2 / F).
KERNEL(GROUP)
turn(uint first_group, global Report* report, Layout layout, global const float2* restrict from,
     global float2* restrict to) {
  local float2 tile[SIDE][SIDE + 1];
  const uint group = start_group(first_group, report), x = get_local_id(0) % SIDE;
  const uint start = group * TILE >> layout.log_f << layout.log_f, number = group - start / TILE;
  const uint l1 = 1 << layout.log_l1, l2 = 1 << (layout.log_f - layout.log_l1);
  const uint k1 = number * SIDE & (l1 - 1), n2 = (number * SIDE >> layout.log_l1) * SIDE;
  UNROLLED_FOR (uint i = 0; i < SIDE; i += GROUP / SIDE) {
    const uint y = i + get_local_id(0) / SIDE;
    tile[y][x] =
        times(from[start + (n2 + y) * l1 + k1 + x], phasor_of_turns((k1 + x) * (n2 + y) << (32 - layout.log_f)));
  }
  SYNC();
  UNROLLED_FOR (uint i = 0; i < SIDE; i += GROUP / SIDE) {
    const uint y = i + get_local_id(0) / SIDE;
    to[start + (k1 + y) * l2 + n2 + x] = tile[x][y];
  }
}

KERNEL(GROUP)
square(uint first_group, global Report* report, global Job* jobs, Layout layout, global const float2* restrict values,
       global const float* restrict levels, float threshold, global float* restrict powers) {
  const uint first = start_group(first_group, report) * TILE + get_local_id(0), length = 1 << layout.log_f;
  const uint sheet = first >> layout.log_n, job = layout.first_job + sheet / 2, audited = jobs[job].audited;
  const SpikeSearch search = {report, jobs, levels, threshold};
  const float notable = lowest_notable_height(search);
  float2 own[TILE / GROUP];
  UNROLLED_FOR (uint i = 0; i < TILE / GROUP; i++) own[i] = values[first + i * GROUP];
  float energy = 0;
  UNROLLED_FOR (uint i = 0; i < TILE / GROUP; i++) {
    const uint index = first + i * GROUP, spectrum = (index - (sheet << layout.log_n)) >> layout.log_f;
    const float power = dot(own[i], own[i]) / length;
    powers[index] = power;
    if (!(levels[spectrum] > 0)) continue;
    const float height = power / levels[spectrum];
    if (height >= notable) note_height(search, job, sheet % 2, spectrum, height, (index & (length - 1)) != 0);
    if (spectrum == audited) energy += height;
  }
  if (energy != 0) note_energy(jobs + job, energy / length);
}

// Makhoul's order for the cosine transform: the even bins ascending, then the odd bins descending. A job's two signs
// are the real and the imaginary part of one input. One work-item for each of those.
KERNEL(GROUP)
interleave(uint first_group, global Report* report, Layout layout, global const float* restrict powers,
           global float2* restrict values) {
  const uint index = start_group(first_group, report) * GROUP + get_local_id(0), length = 1 << layout.log_f;
  const uint place = index & (length - 1), i = element_at(layout, place);
  const uint bin = 2 * i < length ? 2 * i : 2 * (length - i) - 1;
  powers += index - place + (index >> layout.log_n << layout.log_n) + place_of_bin(layout, bin);
  values[index] = (float2)(powers[0], powers[1 << layout.log_n]);
}

// One work-group for each spectrum of each job. In a float2 of results, x is sign 0 and y is sign 1.
KERNEL(GROUP)
cosine_peaks(uint first_group, global Report* report, global Job* jobs, Layout layout,
             global const float2* restrict values, float threshold) {
  local float2 tops[GROUP], sums[GROUP];
  const uint block = start_group(first_group, report), id = get_local_id(0), length = 1 << layout.log_f;
  const uint half_row = length / 2 >> layout.log_l1;
  values += block * length;
  const float2 scale = 0.5f / values[0];
  float2 top = 0, sum = 0;
  EIGHTFOLD_FOR (uint i = id + 1; i < length / 2; i += GROUP) {
    const uint place = 2 * i - (i & (half_row - 1)), j = bin_at(layout, place);
    const float2 a = values[place], b = values[place_of_bin(layout, length - j)], w = phasor(j * (0.5f / length));
    const float2 term = ((float2)(a.x + b.x, a.y + b.y) * w.x - (float2)(a.y - b.y, b.x - a.x) * w.y) * scale;
    top = fmax(top, term * term);
    sum += term * term;
  }
  tops[id] = top;
  sums[id] = sum;
  SYNC();
  if (id != 0) return;
  for (uint i = 1; i < GROUP; i++) {
    top = fmax(top, tops[i]);
    sum += sums[i];
  }
  const uint own_job = block >> (layout.log_n - layout.log_f);
  const uint job = layout.first_job + own_job, spectrum = block - (own_job << (layout.log_n - layout.log_f));
  note_autocorrelation(report, jobs, job, 0, spectrum, top.x, sum.x, length, threshold);
  note_autocorrelation(report, jobs, job, 1, spectrum, top.y, sum.y, length, threshold);
}

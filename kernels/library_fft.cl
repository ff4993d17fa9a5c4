// What goes around clFFT's transforms of one job: values[sign][sample], at full precision and for any FFT length.

#define GROUP 128

// One work-item for each sample.
KERNEL(GROUP)
chirp(uint first_group, global Report* report, global const Job* restrict jobs, uint job, uint log_n,
      global const float2* restrict data, float data_scale, global float2* restrict values) {
  const uint n = start_group(first_group, report) * GROUP + get_local_id(0);
  const float2 x = data[n] * data_scale, w = phasor_of_turns(jobs[job].rate * n * n >> 32);
  values[n] = (float2)(x.x * w.x - x.y * w.y, x.y * w.x + x.x * w.y);
  values[n + (1 << log_n)] = (float2)(x.x * w.x + x.y * w.y, x.y * w.x - x.x * w.y);
}

// One work-item for each value.
KERNEL(GROUP)
square(uint first_group, global Report* report, global Job* jobs, uint job, uint log_n, uint log_f,
       global const float2* restrict values, global const float* restrict levels, float threshold,
       global float* restrict powers) {
  const uint index = start_group(first_group, report) * GROUP + get_local_id(0), sign = index >> log_n;
  const uint spectrum = (index - (sign << log_n)) >> log_f, length = 1 << log_f;
  const float power = dot(values[index], values[index]) / length;
  powers[index] = power;
  if (!(levels[spectrum] > 0)) return;
  const SpikeSearch search = {report, jobs, levels, threshold};
  const float height = power / levels[spectrum];
  if (height >= lowest_notable_height(search)) note_height(search, job, sign, spectrum, height, index % length != 0);
  if (jobs[job].audited == spectrum) note_energy(jobs + job, height / length);
}

// Makhoul's order for the cosine transform: the even bins ascending, then the odd bins descending.
// One work-item for each value.
KERNEL(GROUP)
interleave(uint first_group, global Report* report, uint log_f, global const float* restrict powers,
           global float2* restrict values) {
  const uint index = start_group(first_group, report) * GROUP + get_local_id(0);
  const uint length = 1 << log_f, i = index % length, bin = 2 * i < length ? 2 * i : 2 * (length - i) - 1;
  values[index] = (float2)(powers[index - i + bin], 0);
}

// One work-group for each spectrum of each sign.
KERNEL(GROUP)
cosine_peaks(uint first_group, global Report* report, global Job* jobs, uint job, uint log_n, uint log_f,
             global const float2* restrict values, float threshold) {
  local float2 parts[GROUP];
  const uint block = start_group(first_group, report), id = get_local_id(0), length = 1 << log_f;
  values += block * length;
  float top = 0, sum = 0;
#pragma unroll 8
  for (uint j = id + 1; j < length / 2; j += GROUP) {
    const float2 w = phasor(j * (0.5f / length));
    const float term = (values[j].x * w.x - values[j].y * w.y) / values[0].x;
    top = fmax(top, term * term);
    sum += term * term;
  }
  parts[id] = (float2)(top, sum);
  SYNC();
  if (id != 0) return;
  for (uint i = 1; i < GROUP; i++) {
    top = fmax(top, parts[i].x);
    sum += parts[i].y;
  }
  const uint sign = block >> (log_n - log_f);
  note_autocorrelation(report, jobs, job, sign, block - (sign << (log_n - log_f)), top, sum, length, threshold);
}

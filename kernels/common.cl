// Starts every program. OpenCL C 1.2; opencl/report.hpp mirrors the structures.
//
// A job is one chirp rate and its opposite, at one FFT length: signs 0 and 1. A batch is a run of the slab's jobs.
// Powers are in units of the workunit's mean power.
//
// Build constants: PRECISION, RECORD_CAPACITY, and LOOP_HINTS (0 for a compiler that cannot take them).

#define HALF 0   // half arithmetic, on both signs at once
#define MIXED 1  // float arithmetic, halves in memory
#define FULL 2

#define INLINE static inline __attribute__((always_inline))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define KERNEL(size) kernel __attribute__((reqd_work_group_size(size, 1, 1))) void

#if LOOP_HINTS
#define HINT(text) _Pragma(text)
#else
#define HINT(text)
#endif
// Private arrays stay in registers only if every loop over them is unrolled after inlining. A plain
// `#pragma unroll` lets LLVM unroll partly before that, and the arrays end up in memory.
#define UNROLLED_FOR HINT("clang loop unroll(full)") for
#define EIGHTFOLD_FOR HINT("unroll 8") for
#define ROLLED_FOR HINT("unroll 1") for

enum { SPIKE, AUTOCORR, GAUSSIAN, PULSE, TRIPLET, KINDS };

typedef struct {
  ulong rate;      // times n^2, it wraps to the phase of sample n, in 2^-64 turns
  uint signs;      // 1 if the opposite rate is not wanted, else 2
  uint audited;    // the spectrum whose powers are added up in `energy`, if any
  uint energy;     // in ENERGY_UNITs of what Parseval's theorem expects of one sign
  uint loudness;   // float bits: rounding errors in any bin are no worse than those of noise with this power
  uint untrusted;  // counts the places that are too faint for that, or out of range
  uint spoiled;    // not 0: its spikes, and the bar that they raised, cannot be trusted
} Job;

#define ENERGY_UNIT 0x1p28f
#define FEW_UNTRUSTED 4

// A candidate.
typedef struct {
  uint job, sign, kind, line, window;
  float value, tolerance;  // the claim; an infinite tolerance means that there is none
  uint may_log;
  uint chain;  // pulses
  float chisqr, null_chisqr;
  uint unused;
} Record;

typedef struct {
  uint bars[KINDS];    // float bits
  uint groups_run;     // shows a launch that was skipped
  uint record_sum;     // of all words of all records
  uint written_sum;    // of the words that `arrange` wrote
  uint constants_sum;  // of the words of all buffers that must not change
  uint count;          // may exceed the capacity
  uint unused[2];
  Record records[RECORD_CAPACITY];
} Report;

// The host cuts a kernel's work-groups into launches of limited time. Every kernel takes `first_group` and `report`
// as its first arguments, and gets its group's number from here.
INLINE uint start_group(uint first_group, global Report* report) {
  if ((uint)get_group_id(0) == 0 && (uint)get_local_id(0) == 0)
    atomic_add(&report->groups_run, (uint)get_num_groups(0));
  return first_group + get_group_id(0);
}

INLINE void append(global Report* report, Record record) {
  const uint slot = atomic_inc(&report->count);
  if (slot >= RECORD_CAPACITY) return;
  report->records[slot] = record;
  atomic_add(&report->record_sum, record.job + record.sign + record.kind + record.line + record.window +
                                      as_uint(record.value) + as_uint(record.tolerance) + record.may_log +
                                      record.chain + as_uint(record.chisqr) + as_uint(record.null_chisqr));
}

// Leaves a place wholly to the host.
INLINE void append_unclaimed(global Report* report, Record place) {
  place.tolerance = INFINITY;
  place.may_log = 1;
  append(report, place);
}

// A place that this precision cannot judge. If a job has more than a few, the host repeats it at full precision.
INLINE void distrust(global Report* report, global Job* jobs, Record place) {
  if (PRECISION == FULL || atomic_inc(&jobs[place.job].untrusted) < FEW_UNTRUSTED) append_unclaimed(report, place);
}

// Bars only rise, so an old value is as safe as a new one. ATOMIC_BARS keeps that race from a race detector.
INLINE float bar_of(global Report* report, uint kind) {
#ifdef ATOMIC_BARS
  return as_float(atomic_or(&report->bars[kind], 0));
#else
  return as_float(report->bars[kind]);
#endif
}

// Appends a record whose value is its score, if it may be logged or be the best so far. It also raises the bar to
// what the score surely is, so that the bests keep rising without the host.
INLINE void offer(global Report* report, Record record, float threshold) {
  const float surely = fmax(record.value - record.tolerance, 0.0f), ceiling = record.value + record.tolerance;
  const float bar = as_float(atomic_max(&report->bars[record.kind], as_uint(surely)));
  record.may_log = ceiling >= threshold;
  if (record.may_log || ceiling >= bar) append(report, record);
}

INLINE uint pack_halves(float2 v) {
  uint bits;
  vstore_half2(v, 0, (private half*)&bits);
  return bits;
}
INLINE float2 unpack_halves(uint bits) { return vload_half2(0, (private half*)&bits); }

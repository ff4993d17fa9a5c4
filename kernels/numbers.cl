// The arithmetic of the fused kernels. A `real` is 32 bits: one float, or two halves, its lanes, one for each sign.
// A `Complex` is a vector, with the real part in x: Mesa's rusticl loses copies of structures in loops.
//
// Build constant: HALF_BY, how PRECISION == HALF is had.

#define EXTENSION 0  // cl_khr_fp16
#define ASSEMBLY 1   // NVIDIA, from compute capability 8.0; up to 30% faster there than the extension
#define EMULATION 2  // the same roundings on any device

#if PRECISION == HALF
#define LANES 2
typedef uint real;
typedef uint2 Complex;
#define as_real as_uint
INLINE real literal(float x) { return pack_halves((float2)(x)); }  // of a constant
INLINE float lane(real a, int i) { return i ? unpack_halves(a).y : unpack_halves(a).x; }
#else
#define LANES 1
typedef float real;
typedef float2 Complex;
#define as_real as_float
INLINE real literal(float x) { return x; }
INLINE float lane(real a, int i) { return a; }
#endif

#if PRECISION != HALF
INLINE real lanes(float plus, float minus) { return plus; }
INLINE real neg(real a) { return -a; }
INLINE real add(real a, real b) { return a + b; }
INLINE real mul(real a, real b) { return a * b; }
INLINE real muladd(real a, real b, real c) { return mad(a, b, c); }
INLINE real larger(real a, real b) { return fmax(a, b); }
#elif HALF_BY == EXTENSION
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef union {  // NVIDIA has no as_half2
  half2 halves;
  uint bits;
} HalfBits;
INLINE half2 halves(real a) { return (HalfBits){.bits = a}.halves; }
INLINE real lanes(float plus, float minus) { return pack_halves((float2)(plus, minus)); }
INLINE real neg(real a) { return (HalfBits){-halves(a)}.bits; }
INLINE real add(real a, real b) { return (HalfBits){halves(a) + halves(b)}.bits; }
INLINE real mul(real a, real b) { return (HalfBits){halves(a) * halves(b)}.bits; }
INLINE real muladd(real a, real b, real c) { return (HalfBits){halves(a) * halves(b) + halves(c)}.bits; }
INLINE real larger(real a, real b) { return as_uint(max(as_short2(a), as_short2(b))); }  // a is never negative
#elif HALF_BY == ASSEMBLY
INLINE real lanes(float a, float b) {
  real r;
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(r) : "f"(a), "f"(b));
  return r;
}
INLINE real neg(real a) {
  real r;
  __asm__("neg.f16x2 %0, %1;" : "=r"(r) : "r"(a));
  return r;
}
INLINE real add(real a, real b) {
  real r;
  __asm__("add.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
}
INLINE real mul(real a, real b) {
  real r;
  __asm__("mul.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
}
INLINE real larger(real a, real b) {
  real r;
  __asm__("max.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
}
INLINE real muladd(real a, real b, real c) {
  real r;
  __asm__("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
  return r;
}
#else
// Not inlined: thousands of conversions would take minutes to compile.
__attribute__((noinline)) real muladd(real a, real b, real c) {
  return pack_halves(unpack_halves(a) * unpack_halves(b) + unpack_halves(c));
}
__attribute__((noinline)) real lanes(float plus, float minus) { return pack_halves((float2)(plus, minus)); }
INLINE real neg(real a) { return a ^ 0x80008000; }
INLINE real add(real a, real b) { return muladd(a, 0x3c003c00, b); }
INLINE real mul(real a, real b) { return muladd(a, b, 0); }
INLINE real larger(real a, real b) { return as_uint(max(as_short2(a), as_short2(b))); }
#endif
INLINE real both(float x) { return lanes(x, x); }
INLINE real sub(real a, real b) { return add(a, neg(b)); }

INLINE uint2 to_bits(Complex v) { return as_uint2(v); }
INLINE Complex from_bits(uint2 bits) { return (Complex){as_real(bits.x), as_real(bits.y)}; }

// The formats in global memory: of the samples, and of the values between passes.
#if PRECISION == FULL
typedef uint2 Sample;
INLINE Sample to_sample(float2 x) { return as_uint2(x); }
INLINE Complex from_sample(Sample bits) { return from_bits(bits); }
#else
typedef uint Sample;
INLINE Sample to_sample(float2 x) { return pack_halves(x); }
#if PRECISION == HALF
INLINE Complex from_sample(Sample bits) {
  return (Complex){as_uint(as_ushort2(bits).xx), as_uint(as_ushort2(bits).yy)};
}
#else
INLINE Complex from_sample(Sample bits) { return (Complex){unpack_halves(bits).x, unpack_halves(bits).y}; }
#endif
#endif

#if PRECISION == MIXED
typedef uint Stored;
INLINE Stored to_stored(Complex v) { return pack_halves((float2)(v.x, v.y)); }
INLINE Complex from_stored(Stored bits) { return from_sample(bits); }
#else
typedef uint2 Stored;
INLINE Stored to_stored(Complex v) { return to_bits(v); }
INLINE Complex from_stored(Stored bits) { return from_bits(bits); }
#endif

// Loads are 16 bytes wide where the layout is ours to choose.
#define PER_SAMPLE ((int)(16 / sizeof(Sample)))
#define PER_STORED ((int)(16 / sizeof(Stored)))
typedef union {
  uint4 all;
  Sample at[PER_SAMPLE];
} SampleBundle;
typedef union {
  uint4 all;
  Stored at[PER_STORED];
} StoredBundle;

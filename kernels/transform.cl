// A Fourier transform by a few work-items, each holding E values in registers.
//
// Build constant: PARTS (1, 2, 4 or 8), the rounds of an exchange, which then needs that much less local memory.

#define MAX_E 32

// cos(2 pi i / 128)
constant float COS128[33] = {1.0f,         0.998795456f, 0.995184727f, 0.989176510f, 0.980785280f, 0.970031253f,
                             0.956940336f, 0.941544065f, 0.923879533f, 0.903989293f, 0.881921264f, 0.857728610f,
                             0.831469612f, 0.803207531f, 0.773010453f, 0.740951125f, 0.707106781f, 0.671558955f,
                             0.634393284f, 0.595699304f, 0.555570233f, 0.514102744f, 0.471396737f, 0.427555093f,
                             0.382683432f, 0.336889853f, 0.290284677f, 0.242980180f, 0.195090322f, 0.146730474f,
                             0.098017140f, 0.049067674f, 0.0f};

// w, turned by a constant angle / 128 of the circle (at most a quarter).
INLINE Complex turned(float2 w, int angle) {
  const float c = COS128[angle], s = COS128[32 - angle];
  if (angle) w = (float2)(mad(w.x, c, -w.y * s), mad(w.x, s, w.y * c));
  return (Complex){both(w.x), both(w.y)};
}

// The radix-2 levels from..log_e-1 of a Stockham FFT in registers. With from = 0 it is
// v[k] = sum of v[n] exp(2 pi i n (k + shift) / E). The shift stands in for the twiddle factors between stages
// and between passes at no extra cost: a butterfly is six multiply-adds, whatever its factor.
INLINE void butterflies(Complex* v, int log_e, int from, bool shifted, float shift) {
  const int e = 1 << log_e;
  UNROLLED_FOR (int level = 0; level < 5; level++) {
    if (level < from || level >= log_e) continue;
    const int h = 1 << level;
    const float2 base = phasor(shift / h);
    Complex out[MAX_E];
    UNROLLED_FOR (int p = 0; p < e / 2; p++) {
      const int q = p & (h - 1), angle = (q << 6 >> level) & 31;  // a quarter turn more goes into b
      const Complex a = v[p], c = v[p + e / 2], b = 2 * q < h ? c : (Complex){neg(c.y), c.x};
      Complex sum, difference;
      if (!shifted && angle == 0) {
        sum = (Complex){add(a.x, b.x), add(a.y, b.y)};
        difference = (Complex){sub(a.x, b.x), sub(a.y, b.y)};
      } else {
        const Complex w =
            shifted ? turned(base, angle) : (Complex){literal(COS128[angle]), literal(COS128[32 - angle])};
        sum = (Complex){muladd(neg(b.y), w.y, muladd(b.x, w.x, a.x)), muladd(b.x, w.y, muladd(b.y, w.x, a.y))};
        difference = (Complex){muladd(a.x, literal(2), neg(sum.x)), muladd(a.y, literal(2), neg(sum.y))};
      }
      out[2 * p - q] = sum;
      out[2 * p - q + h] = difference;
    }
    UNROLLED_FOR (int i = 0; i < e; i++) v[i] = out[i];
  }
}

// Local slots for one transform. One spare after every e keeps the banks apart.
#define PITCH(length, e) (((length) + (length) / (e)) / PARTS)
// The same where neighbouring work-items have neighbouring transforms, `count` of them.
#define COLUMN_PITCH(length, e, count) (PITCH(length, e) + ((count) < 16 ? 16 / (count) : 1))

// The Stockham reordering after a stage, which had log_done levels before it.
INLINE void exchange(Complex* v, int log_e, int log_length, int log_done, uint t, local uint2* line) {
  const int e = 1 << log_e, items = 1 << (log_length - log_e), done = 1 << log_done;
  const uint u = t % (items / PARTS), to = (u >> log_done << (log_done + log_e)) + u % done;
  local uint2 *write = line + to + to / e, *read = line + t + t / e;
  Complex in[MAX_E];
  UNROLLED_FOR (int part = 0; part < PARTS; part++) {  // needs PARTS <= items / done
    if (part || log_done) SYNC();
    if (PARTS == 1 || t / (items / PARTS) == part) {
      UNROLLED_FOR (int i = 0; i < e; i++) write[i * done + i * done / e] = to_bits(v[i]);
    }
    SYNC();
    UNROLLED_FOR (int i = 0; i < e / PARTS; i++)
      in[part * (e / PARTS) + i] = from_bits(read[i * items + i * items / e]);
  }
  UNROLLED_FOR (int i = 0; i < e; i++) v[i] = in[i];
}

// X[k] = sum of x[n] exp(2 pi i n (k + shift) / L), by T = L / E work-items.
// Item t holds element t + T i in v[i], before and after.
INLINE void transform(Complex* v, int log_e, int log_length, uint t, bool shifted, float shift, local uint2* line) {
  butterflies(v, log_e, 0, shifted, shift);
  UNROLLED_FOR (int stage = 1; stage < 5; stage++) {
    if (stage * log_e >= log_length) continue;
    exchange(v, log_e, log_length, (stage - 1) * log_e, t, line);
    const int log_m = stage * log_e < log_length - log_e ? stage * log_e : log_length - log_e;
    const float bin = t % (1 << log_m);
    butterflies(v, log_e, stage * log_e - log_m, true, (shifted ? bin + shift : bin) / (1 << log_m));
  }
}

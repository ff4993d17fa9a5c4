// Adds up a buffer that must not have changed. Its length is a multiple of four words.

#define AUDIT_GROUP 256
#define AUDIT_LOADS 32

KERNEL(AUDIT_GROUP)
add_words(uint first_group, global Report* report, global const uint4* restrict buffer, uint quads) {
  local uint sums[AUDIT_GROUP];
  const uint id = get_local_id(0), first = start_group(first_group, report) * (AUDIT_GROUP * AUDIT_LOADS) + id;
  uint4 sum = 0;
  for (uint i = 0; i < AUDIT_LOADS; i++) {
    if (first + i * AUDIT_GROUP < quads) sum += buffer[first + i * AUDIT_GROUP];
  }
  sums[id] = sum.x + sum.y + sum.z + sum.w;
  SYNC();
  if (id != 0) return;
  uint total = 0;
  for (uint i = 0; i < AUDIT_GROUP; i++) total += sums[i];
  atomic_add(&report->constants_sum, total);
}

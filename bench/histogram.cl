// histogram.cu's kernel, for PoCL.
#define BINS 256
kernel void histogram(global const uchar *in, global uint *counts, int n) {
  local uint own[BINS];
  own[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(&own[in[i]], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[get_local_id(0)], own[get_local_id(0)]);
}

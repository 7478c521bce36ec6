// stencil.cu's kernel, for PoCL.
kernel void stencil(global const uint *in, global uint *out, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  out[y * n + x] = in[y * n + x] + in[y * n + (x + 1) % n] + in[y * n + (x + n - 1) % n] +
                   in[(y + 1) % n * n + x] + in[(y + n - 1) % n * n + x];
}

// The smallest useful kernel: y = a * x + y.
#include "gpu.h"
KERNEL(256) saxpy(float a, const float *x, float *y, int n) {
  int i = GID;
  if (i < n) y[i] = a * x[i] + y[i];
}

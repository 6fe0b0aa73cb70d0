/* Stands in for a plan's generated transformations, so that clang-tidy sees the FFT's kernels. */
#define TILE_ROWS 64
#define TILE_WIDTH 8
#define TILE_RUN 8
#define TILE_PAD 0
#include "kernels/complex.h"
#include "kernels/fft/pass.h"

Complex fused_load(const real *source, int at, int element, const real *operands, FftAccess access);
void fused_store(Complex z, real *target, int at, int element, const real *operands,
                 FftAccess access);

#include "kernels/fft/fft.h"
#include "kernels/fft/orders.h"

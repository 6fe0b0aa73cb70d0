/* Transforms the columns of a tile in a group's local memory, in place. The host defines:
 *
 *   TILE_ROWS, TILE_WIDTH   the tile's capacity: powers of two, up to 1024
 *   TILE_RUN                columns that one work item takes together: all on a CPU, which
 *                           vectorises across them, and one on a GPU
 *   TILE_PAD                1 where local memory has banks, else 0
 */

/* One word after each row spreads a column over the banks, and one more after each TILE_WIDTH rows
 * spreads rows that are taken in bit-reversed order. */
#define TILE_ROW_AT(row) ((row) * (TILE_WIDTH + TILE_PAD) + TILE_PAD * ((row) / TILE_WIDTH))
#define TILE_SIZE TILE_ROW_AT(TILE_ROWS)
#define TILE_STEPS                                                                                 \
    ((TILE_ROWS >= 4) + (TILE_ROWS >= 16) + (TILE_ROWS >= 64) + (TILE_ROWS >= 256) +               \
     (TILE_ROWS >= 1024))
#define TILE_RUNS (TILE_WIDTH / TILE_RUN)

#if TILE_RUN > 1
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define EACH_OF_RUN(k) VECTORISE for (int k = 0; (k) < TILE_RUN; (k)++)
#else
#define EACH_OF_RUN(k) for (int k = 0; (k) < 1; (k)++)
#endif

/* The real parts come first, then the imaginary parts. */
INLINE Complex tile_get(LOCAL const real *tile, int at)
{
    return complex_of(tile[at], tile[at + TILE_SIZE]);
}

INLINE void tile_put(LOCAL real *tile, int at, Complex z)
{
    tile[at] = z.re;
    tile[at + TILE_SIZE] = z.im;
}

/* Two radix-2 steps of decimation in frequency, on blocks of 2^log_block rows. */
INLINE void tile_step_four(LOCAL real *tile, GLOBAL const real *roots, int rows, int log_block,
                           int item, int items)
{
    const int quarter = 1 << (log_block - 2);
    for (int work = item; work < (rows >> 2) * TILE_RUNS; work += items) {
        const int butterfly = work / TILE_RUNS, column = work % TILE_RUNS * TILE_RUN;
        const int offset = butterfly & (quarter - 1), row = 4 * (butterfly - offset) + offset;
        const int turn = offset << (FFT_LOG_ROOTS - log_block);
        const Complex once = complex_read(roots, turn), twice = complex_read(roots, 2 * turn);
        const Complex thrice = complex_read(roots, 3 * turn);
        const int at0 = TILE_ROW_AT(row) + column, at1 = TILE_ROW_AT(row + quarter) + column;
        const int at2 = TILE_ROW_AT(row + 2 * quarter) + column;
        const int at3 = TILE_ROW_AT(row + 3 * quarter) + column;
        EACH_OF_RUN(k)
        {
            const Complex a = tile_get(tile, at0 + k), b = tile_get(tile, at1 + k);
            const Complex c = tile_get(tile, at2 + k), d = tile_get(tile, at3 + k);
            const Complex even = complex_add(a, c), odd = complex_add(b, d);
            const Complex gap = complex_subtract(a, c);
            const Complex turned = complex_of(b.im - d.im, d.re - b.re);
            tile_put(tile, at0 + k, complex_add(even, odd));
            tile_put(tile, at1 + k, complex_multiply(complex_subtract(even, odd), twice));
            tile_put(tile, at2 + k, complex_multiply(complex_add(gap, turned), once));
            tile_put(tile, at3 + k, complex_multiply(complex_subtract(gap, turned), thrice));
        }
    }
}

/* The last step, on pairs of rows, where the number of rows is not a power of four. */
INLINE void tile_step_two(LOCAL real *tile, int rows, int item, int items)
{
    for (int work = item; work < (rows >> 1) * TILE_RUNS; work += items) {
        const int row = work / TILE_RUNS * 2, column = work % TILE_RUNS * TILE_RUN;
        const int at0 = TILE_ROW_AT(row) + column, at1 = TILE_ROW_AT(row + 1) + column;
        EACH_OF_RUN(k)
        {
            const Complex a = tile_get(tile, at0 + k), b = tile_get(tile, at1 + k);
            tile_put(tile, at0 + k, complex_add(a, b));
            tile_put(tile, at1 + k, complex_subtract(a, b));
        }
    }
}

/* The row in which the steps leave a frequency: its bits in reverse. */
INLINE int tile_row_of(int frequency, int log_rows)
{
    int bits = frequency;
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    bits = (bits & 0x00ff) << 8 | bits >> 8;
    return bits >> (16 - log_rows);
}

/* One pass of an FFT of any shape. Each group loads TILE_WIDTH short transforms as the columns of
 * a tile, transforms them, and stores them where the next pass wants them.
 *
 * The host writes fused_load and fused_store, which hold the transformations, before this file. */
#include "kernels/fft/tile.h"

/* Where one column of the tile lies in memory, on one side. */
typedef struct {
    int position; /* of its first row along the axis */
    int start;    /* the element at index 0 along the axis */
    int member;   /* the first element of its member of the batch */
} Place;

INLINE Place place_of(FftAccess access, int inner, int outer, int position, int across)
{
    Place place;
    place.position = position;
    place.start = outer * access.count * inner + across;
    place.member = place.start - place.start % access.elements;
    return place;
}

/* The index in memory of a position along the axis; -1 where memory has none. */
INLINE int index_of(FftAccess access, int position)
{
    const int shifted = position + access.origin;
    const int index = shifted < access.length ? shifted : shifted - access.length;
    return position < access.length && index < access.count ? index : -1;
}

/* exp(-2 pi i turn/2^FFT_LOG_MAX) */
INLINE Complex root_of_unity(GLOBAL const real *table, int turn)
{
    return complex_multiply(complex_read(table + FFT_ROOTS_AT, turn >> FFT_LOG_ROOTS),
                            complex_read(table + FFT_FINE_ROOTS_AT, turn & (FFT_ROOTS - 1)));
}

/* The tile only goes forward: an inverse transform is conjugated on its way in and out. */
INLINE Complex load_element(FftPass pass, Place place, int row, GLOBAL const real *source,
                            GLOBAL const real *table, GLOBAL const real *operands)
{
    const int position = place.position + (row << (pass.log_length - pass.log_radix));
    const int index = index_of(pass.load, position);
    if (index < 0)
        return complex_of(0.0, 0.0);
    const int at = place.start + index * pass.inner;
    Complex z = pass.load.fused ? fused_load(source, at, at - place.member, operands, pass.load)
                                : complex_read(source, at);
    if (pass.load.factors)
        z = complex_multiply(z, complex_read(table + pass.load.factors, position));
    if (pass.inverse)
        z.im = -z.im;
    if (pass.log_done) {
        const int turn = row * (place.position & ((1 << pass.log_done) - 1));
        const int shift = FFT_LOG_MAX - pass.log_done - pass.log_radix;
        z = complex_multiply(z, root_of_unity(table, turn << shift));
    }
    return z;
}

INLINE void store_element(FftPass pass, Place place, int row, Complex z, GLOBAL real *target,
                          GLOBAL const real *table, GLOBAL const real *operands)
{
    const int position = place.position + (row << pass.log_done);
    const int index = index_of(pass.store, position);
    if (index < 0)
        return;
    const int at = place.start + index * pass.inner;
    if (pass.inverse)
        z.im = -z.im;
    if (pass.store.factors)
        z = complex_multiply(z, complex_read(table + pass.store.factors, position));
    if (pass.store.fused)
        fused_store(complex_scale(z, table[FFT_SCALE_AT]), target, at, at - place.member, operands,
                    pass.store);
    else
        complex_write(target, at, z);
}

/* ints.v[0] is the number of the pass. Neighbouring work items take neighbours in memory. */
KERNEL(fft_pass, GLOBAL const real *source, GLOBAL real *target, GLOBAL const real *table,
       GLOBAL const real *operands)
{
    SHARED real tile[2 * TILE_SIZE];
    SHARED Place from[TILE_WIDTH];
    SHARED Place to[TILE_WIDTH];
    const FftPass pass = ((GLOBAL const FftPass *)table)[ints.v[0]];
    const int item = ITEM_INDEX, items = GROUP_SIZE;
    const int rows = 1 << pass.log_radix, first = GROUP_INDEX * TILE_WIDTH;
    const int width = pass.columns - first < TILE_WIDTH ? pass.columns - first : TILE_WIDTH;

    for (int column = item; column < width; column += items) {
        const int log_strides = pass.log_length - pass.log_radix;
        const int line = (first + column) / pass.inner, across = (first + column) % pass.inner;
        const int outer = line >> log_strides, position = line & ((1 << log_strides) - 1);
        const int sorted = position & ((1 << pass.log_done) - 1);
        from[column] = place_of(pass.load, pass.inner, outer, position, across);
        to[column] = place_of(pass.store, pass.inner, outer,
                              ((position - sorted) << pass.log_radix) + sorted, across);
    }
    BARRIER();

    for (int work = item; work < rows * TILE_RUNS; work += items) {
        const int row = pass.load.by_rows ? work & (rows - 1) : work / TILE_RUNS;
        const int run = pass.load.by_rows ? work >> pass.log_radix : work % TILE_RUNS;
        for (int column = run * TILE_RUN; column < (run + 1) * TILE_RUN; column++)
            tile_put(tile, TILE_ROW_AT(row) + column,
                     column < width ? load_element(pass, from[column], row, source, table, operands)
                                    : complex_of(0.0, 0.0));
    }
    BARRIER();

    /* A fixed number of barriers: PoCL 5.0 aborts on one in a loop that may not be entered. */
    UNROLL
    for (int step = 0; step < TILE_STEPS; step++) {
        if (pass.log_radix - 2 * step > 1)
            tile_step_four(tile, table + FFT_ROOTS_AT, rows, pass.log_radix - 2 * step, item,
                           items);
        BARRIER();
    }
    if (pass.log_radix & 1)
        tile_step_two(tile, rows, item, items);
    BARRIER();

    for (int work = item; work < rows * TILE_RUNS; work += items) {
        const int row = pass.store.by_rows ? work & (rows - 1) : work / TILE_RUNS;
        const int run = pass.store.by_rows ? work >> pass.log_radix : work % TILE_RUNS;
        const int at = TILE_ROW_AT(tile_row_of(row, pass.log_radix));
        for (int column = run * TILE_RUN; column < (run + 1) * TILE_RUN; column++)
            if (column < width)
                store_element(pass, to[column], row, tile_get(tile, at + column), target, table,
                              operands);
    }
}

/* What the host tells one launch of the FFT kernel. Both sides include this file.
 *
 * A pass sees its data as an array [outer][length][inner], and is one step of Stockham's
 * self-sorting FFT along the middle index. */

enum {
    FFT_CHAIN_MAX = 6, /* transformations on one side */
    FFT_LOG_MAX = 24,  /* the longest transform, after Bluestein's padding, is 2 to this power */
    FFT_LOG_ROOTS = 12,
    FFT_ROOTS = 1 << FFT_LOG_ROOTS,
    /* A plan's table, in reals: the passes, the normalisation, the FFT_ROOTS roots of unity, the
     * finer roots that lie between the first two, then Bluestein's factors. */
    FFT_SCALE_AT = 4094,
    FFT_ROOTS_AT = 4096,
    FFT_FINE_ROOTS_AT = FFT_ROOTS_AT + 2 * FFT_ROOTS,
    FFT_FACTORS_AT = FFT_FINE_ROOTS_AT + 2 * FFT_ROOTS,
};

/* How a pass reads or writes memory. */
typedef struct {
    int length;   /* positions from here on are Bluestein's padding */
    int count;    /* elements that memory holds along the axis; the others are zero or dropped */
    int origin;   /* which of them is at position 0 */
    int factors;  /* where the table has a factor for each position; 0 for none */
    int by_rows;  /* neighbours in memory are rows of a tile, not columns */
    int fused;    /* this is the caller's buffer, so the transformations apply */
    int elements; /* in one member of the batch */
    int operands[FFT_CHAIN_MAX];
} FftAccess;

typedef struct {
    int columns; /* short transforms in the whole pass */
    int inner;
    int log_length, log_radix;
    int log_done; /* of the product of the earlier passes' radices */
    int inverse;
    FftAccess load, store;
} FftPass;

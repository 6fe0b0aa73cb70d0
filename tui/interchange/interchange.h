/* The explorer's state in the words of other programs: a shell, sasmodels and SasView. */
#pragma once

#include <stdio.h>

#include "compute/data/data.h"
#include "compute/model/catalogue.h"
#include "tui/cli/scan.h"

enum { EXCHANGE_FILES_MAX = 12 };

typedef struct {
    const char *path;
    size_t entry; /* from 1 */
    QUnit unit;
} ExchangeFile;

typedef struct {
    Sample sample;
    Scan q;                /* SCAN_LOG, or SCAN_NONE for the model's own range */
    Axis axis;             /* of the view */
    Scan points;           /* along it, for the detector (SCAN_SQUARE) and SESANS (SCAN_LOG) */
    Resolution resolution; /* has no arrays */
    double multiple;
    Method method;
    const char *view; /* NULL for the first */
    size_t file_count;
    ExchangeFile files[EXCHANGE_FILES_MAX];
    bool fitted[PARAMETERS_MAX][2]; /* whether each value, and each width, is free */
} Exchange;

/* Each adds to `notes` what the other program has no words for. */
typedef bool ExchangeWriter(const Exchange *exchange, FILE *out, Notes *notes, Error *error);

/* One line for a POSIX shell, without a line end. */
ExchangeWriter command_line_write;
/* Python that prints the same curve with sasmodels. */
ExchangeWriter script_write;
/* What SasView's "Paste parameters" takes. */
ExchangeWriter sasview_write;

enum { SASVIEW_TEXT_MAX = 1 << 20 };

bool sasview_recognise(const char *text);

/* Reads what SasView copies or saves, and changes what the text speaks of: the sample (which gets
 * the text's model, if it names one), q, the resolution and the fit marks. If it fails, nothing. */
bool sasview_read(const char *text, Catalogue *catalogue, Exchange *exchange, Notes *notes,
                  Error *error);

/* `q`, or the model's own range. */
static inline Scan exchange_q(const Exchange *exchange)
{
    const Composite *composite = exchange->sample.composite;
    if (exchange->q.kind != SCAN_NONE)
        return exchange->q;
    return (Scan){SCAN_LOG, composite->q_min, composite->q_max, .count = SCAN_POINTS_DEFAULT};
}

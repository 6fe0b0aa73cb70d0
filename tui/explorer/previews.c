#include "tui/explorer/previews.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/embedded.h"
#include "compute/model/model.h"

bool preview_find(const char *model, Preview *preview)
{
    char start[NAME_SIZE + 2];
    snprintf(start, sizeof start, "\n%s\t", model);
    const char *table = embedded_text("models/previews.tsv");
    const char *row = table ? strstr(table, start) : NULL;
    if (!row)
        return false;
    char *next;
    const double first = strtod(row + strlen(start), &next), last = strtod(next, &next);
    size_t count = 0;
    while (*next == '\t' && count < PREVIEW_POINTS_MAX)
        preview->intensity[count++] = strtod(next, &next);
    for (size_t i = 0; i < count; i++)
        preview->q[i] = first * pow(last / first, (double)i / (double)(count - 1));
    preview->count = count;
    return count > 1;
}

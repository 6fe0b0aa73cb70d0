/* One reader for each family of formats. Each names its format and keeps the sets that it finds. */
#pragma once

#include "compute/data/draft.h"
#include "compute/data/span.h"

/* A text cut at the line that announces the data. */
typedef struct {
    Span header, body;
    size_t body_line;
} Sections;

bool columns_read(Reading *reading, Span text);
bool nist_2d_read(Reading *reading, Sections sections);
bool sesans_read(Reading *reading, Sections sections);
bool cansas_read(Reading *reading, Span bytes);
bool nxcansas_read(Reading *reading, Span bytes);

/* What subcommands say besides their results. Any text may quote a user's bytes. */
#pragma once

#include <stdio.h>

#include "compute/engine/engine.h"
#include "tui/cli/options.h"

/* By request, or because the locale is not UTF-8. */
bool report_ascii(const Options *options);

/* On stderr, unless --quiet. */
PRINTF_LIKE(2, 3) void report_warning(const Options *options, const char *format, ...);
void report_notes(const Options *options, const Notes *notes);

/* On stderr. Gives the exit status. */
int report_error(const Options *options, const Error *error);

/* "# key: text" on one line, in ASCII. */
PRINTF_LIKE(3, 4) void report_comment(FILE *out, const char *key, const char *format, ...);

/* Where, and in what precision, a result was computed. */
void report_engine(FILE *out, const char *key, const Report *report);

/* The columns that text on stdout should fill. */
int report_width(void);

typedef bool Writer(const void *context, FILE *out, Error *error);

/* Writes the whole file or none of it. */
bool report_to_file(const char *path, Writer *writer, const void *context, Error *error);

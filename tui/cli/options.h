/* The command line, parsed. Strings point into argv. */
#pragma once

#include "compute/data/data.h"
#include "tui/cli/scan.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

typedef enum {
    OPTION_Q,
    OPTION_QXY,
    OPTION_DETECTOR,
    OPTION_XI,
    OPTION_PAIRS,
    OPTION_GAMMA,
    OPTION_R,
    OPTION_PINHOLE,
    OPTION_SLIT,
    OPTION_MULTIPLE,
    OPTION_ORDER,
    OPTION_DATA,
    OPTION_ENTRY,
    OPTION_Q_UNIT,
    OPTION_RADIATION,
    OPTION_DEVICE,
    OPTION_DTYPE,
    OPTION_CUTOFF,
    OPTION_THREADS,
    OPTION_VIEW,
    OPTION_THEME,
    OPTION_ASCII,
    OPTION_RESUME,
    OPTION_OUTPUT,
    OPTION_SIZE,
    OPTION_VARY,
    OPTION_CURVE,
    OPTION_ENGINES,
    OPTION_FREE,
    OPTION_RANGE,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} Option;

/* What was not given is zero or NULL, which is its default. */
typedef struct {
    const char *given[OPTION_COUNT]; /* each option's text; "" for a switch */
    const char *model;               /* an expression, not yet looked up */
    size_t assignment_count;
    const char **assignments; /* NAME=VALUE, for assign_words */
    size_t file_count;
    const char **files; /* bare file names and --data, in order */
    size_t entry;       /* from 1 */
    QUnit q_unit;
    Radiation radiation; /* for the sample, before the assignments */
    Axis axis;
    Scan scan;             /* along `axis` */
    Resolution resolution; /* has no arrays */
    double multiple;
    size_t order; /* of multiple scattering; 0 for their sum */
    Method method;
    unsigned threads;
    const char *view, *theme;
    const char *lesson; /* `sascope lesson NAME` */
    bool ascii, resume;
} Options;

/* A set of options, one bit each. */
typedef uint64_t OptionSet;
#define OPTION_BIT(option) ((OptionSet)1 << (option))

/* What a subcommand, or the explorer, accepts. */
typedef struct {
    const char *name;
    OptionSet options;
    bool takes_model; /* otherwise every bare word is a file */
} Syntax;

/* Call options_free whether or not it succeeds. */
bool options_parse(const Syntax *syntax, size_t count, const char *const *words, Options *options,
                   Error *error);
void options_free(Options *options);

typedef struct {
    const char *name;
    const char *argument; /* NULL for a switch */
    const char *about;
} OptionInfo;

extern const OptionInfo option_infos[OPTION_COUNT];

/* The index of the first word that is neither an option nor an option's value; or `count`. */
size_t options_first_word(size_t count, const char *const *words);

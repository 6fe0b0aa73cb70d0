#include "tui/cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compute/base/text.h"
#include "compute/instrument/multiple.h"
#include "compute/model/catalogue.h"
#include "compute/model/quantity.h"

enum { THREADS_MAX = 1024, ENTRY_MAX = 1000000 };

const OptionInfo option_infos[OPTION_COUNT] = {
    [OPTION_Q] = {"q", "MIN:MAX:N|A,B,C", "N log-spaced q in 1/Ang, or these in this order"},
    [OPTION_QXY] = {"qxy", "X:Y,X:Y", "points on the detector"},
    [OPTION_DETECTOR] = {"detector", "QMAX:N", "N x N pixels from -QMAX to QMAX"},
    [OPTION_XI] = {"xi", "MIN:MAX:N|A,B,C", "SESANS at these spin-echo lengths, in Ang"},
    [OPTION_PAIRS] = {"pr", NULL, "the pair distribution p(r)"},
    [OPTION_GAMMA] = {"gamma", NULL, "the correlation function gamma(r)"},
    [OPTION_R] = {"r", "MIN:MAX:N|A,B,C", "evenly spaced distances for those two, in Ang"},
    [OPTION_PINHOLE] = {"pinhole", "F", "pinhole smearing: sigma/q, as 0.05 or 5%"},
    [OPTION_SLIT] = {"slit", "L[:W]", "slit smearing: length and width, in 1/Ang"},
    [OPTION_MULTIPLE] = {"multiple", "P", "multiple scattering with probability P"},
    [OPTION_ORDER] = {"order", "K", "only what is scattered K times"},
    [OPTION_DATA] = {"data", "FILE", "measured data; gives q and resolution"},
    [OPTION_ENTRY] = {"entry", "N", "the N-th data set in the file, from 1"},
    [OPTION_Q_UNIT] = {"q-unit", "1/A|1/nm", "the unit of q in data files"},
    [OPTION_RADIATION] = {"radiation", "NAME",
                          "for materials: neutron, xray, or an energy as 12keV"},
    [OPTION_DEVICE] = {"device", "NAME", "auto, cpu, opencl[:N] or cuda[:N]"},
    [OPTION_DTYPE] = {"dtype", "NAME", "auto, half, fast, single, double or quad"},
    [OPTION_CUTOFF] = {"cutoff", "W", "skip dispersity points of less weight than W"},
    [OPTION_THREADS] = {"threads", "N", "use at most N threads on the cpu"},
    [OPTION_VIEW] = {"view", "NAME", "how to plot the curve, such as guinier or kratky"},
    [OPTION_THEME] = {"theme", "NAME", "a colour theme, by name or path"},
    [OPTION_ASCII] = {"ascii", NULL, "draw with ASCII characters only"},
    [OPTION_RESUME] = {"resume", NULL, "go on where the explorer last stopped"},
    [OPTION_OUTPUT] = {"output", "FILE", "write to FILE: .svg, .csv, or else text"},
    [OPTION_SIZE] = {"size", "COLUMNSxROWS", "the size of a text plot"},
    [OPTION_VARY] = {"vary", "NAME", "the value that each run changes"},
    [OPTION_CURVE] = {"curve", "FILE", "write the last run's curve to FILE"},
    [OPTION_ENGINES] = {"engines", "A,B", "two of DEVICE/DTYPE, such as single,cpu/quad"},
    [OPTION_FREE] = {"free", "A,B", "the values to fit"},
    [OPTION_RANGE] = {"range", "MIN:MAX", "fit only the points in this range"},
    [OPTION_QUIET] = {"quiet", NULL, "print no warnings"},
    [OPTION_HELP] = {"help", NULL, "show this text"},
    [OPTION_VERSION] = {"version", NULL, "show the version"},
};

static bool read_option(Options *options, Option option, const char *text, Error *error)
{
    Resolution *resolution = &options->resolution;
    size_t threads;
    switch (option) {
    case OPTION_Q:
        return scan_parse(text, "1/Ang", SCAN_LOG, &options->scan, error);
    case OPTION_QXY:
        return scan_parse_pixels(text, &options->scan, error);
    case OPTION_DETECTOR:
        return scan_parse_square(text, &options->scan, error);
    case OPTION_XI:
        return scan_parse(text, "Ang", SCAN_LOG, &options->scan, error);
    case OPTION_R:
        return scan_parse(text, "Ang", SCAN_EVEN, &options->scan, error);
    case OPTION_PINHOLE:
        return pinhole_parse(text, &resolution->pinhole, error);
    case OPTION_SLIT:
        return slit_parse(text, &resolution->slit_length, &resolution->slit_width, error);
    case OPTION_MULTIPLE:
        return multiple_parse(text, &options->multiple, error);
    case OPTION_ORDER:
        return quantity_count(text, "the order", 1, MULTIPLE_ORDER_MAX, &options->order, error);
    case OPTION_DATA:
        options->files[options->file_count++] = text;
        return true;
    case OPTION_ENTRY:
        return quantity_count(text, "the entry", 1, ENTRY_MAX, &options->entry, error);
    case OPTION_Q_UNIT:
        return q_unit_find(text, &options->q_unit, error);
    case OPTION_RADIATION:
        return radiation_parse(text, &options->radiation, error);
    case OPTION_DEVICE:
        return device_choice_parse(text, &options->method.device, error);
    case OPTION_DTYPE:
        return dtype_parse(text, &options->method.dtype, error);
    case OPTION_CUTOFF:
        return quantity_parse(text, "", &options->method.cutoff, error) &&
               ((options->method.cutoff >= 0 && options->method.cutoff < 1) ||
                FAIL(error, ERROR_USAGE, "a weight must be 0 or more and below 1"));
    case OPTION_THREADS:
        if (!quantity_count(text, "the number of threads", 1, THREADS_MAX, &threads, error))
            return false;
        options->threads = (unsigned)threads;
        return true;
    default: /* read from `given` by whoever takes it */
        return true;
    }
}

static bool find_option(const Syntax *syntax, const char *word, Option *found, Error *error)
{
    char name[64];
    const size_t dashes = word[1] == '-' ? 2 : 1;
    text_copy(name, sizeof name, word + dashes);
    name[strcspn(name, "=")] = '\0';
    if (strcmp(word, "-h") == 0 || strcmp(word, "-?") == 0) {
        *found = OPTION_HELP;
        return true;
    }
    const OptionSet accepted =
        syntax->options | OPTION_BIT(OPTION_HELP) | OPTION_BIT(OPTION_VERSION);
    Nearest nearest = {.word = name};
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const bool same = dashes == 2 && strcmp(name, option_infos[option].name) == 0;
        if (accepted & OPTION_BIT(option))
            nearest_offer(&nearest, option_infos[option].name);
        else if (same)
            return FAIL(error, ERROR_USAGE, "--%s is not an option of %s", name, syntax->name);
        if (same) {
            *found = option;
            return true;
        }
    }
    if (nearest.best)
        return FAIL(error, ERROR_USAGE, "unknown option '%.*s%s'; did you mean --%s?", (int)dashes,
                    "--", name, nearest.best);
    return FAIL(error, ERROR_USAGE, "unknown option '%.64s'; --help lists them", word);
}

/* Takes the option at words[*at], and the next word if that is its value. */
static bool take_option(const Syntax *syntax, size_t count, const char *const *words, size_t *at,
                        Options *options, Error *error)
{
    Option option;
    if (!find_option(syntax, words[*at], &option, error))
        return false;
    const OptionInfo *info = &option_infos[option];
    const char *equals = strchr(words[*at], '='), *text = equals ? equals + 1 : "";
    if (!info->argument && equals)
        return FAIL(error, ERROR_USAGE, "--%s takes no value", info->name);
    if (info->argument && !equals && *at + 1 < count && !text_starts(words[*at + 1], "--"))
        text = words[++*at];
    if (info->argument && !*text)
        return FAIL(error, ERROR_USAGE, "--%s needs a value: %s", info->name, info->argument);
    options->given[option] = text;
    if (read_option(options, option, text, error))
        return true;
    error_prefix(error, "--%s: ", info->name);
    return false;
}

/* A file may be called T=300.dat. */
static bool is_assignment(const char *word)
{
    const char *mark = strpbrk(word, "=/");
    return mark && *mark == '=' && access(word, F_OK) != 0;
}

static void take_word(const Syntax *syntax, const char *word, Options *options)
{
    if (syntax->takes_model && is_assignment(word))
        options->assignments[options->assignment_count++] = word;
    else if (syntax->takes_model && !options->model &&
             (!strpbrk(word, "./") || expression_names_file(word)))
        options->model = word;
    else
        options->files[options->file_count++] = word;
}

/* Refuses any two of a set of options together. */
static bool at_most_one(const Options *options, OptionSet set, Error *error)
{
    const char *first = NULL;
    for (Option option = 0; option < OPTION_COUNT; option++) {
        if (!(set & OPTION_BIT(option)) || !options->given[option])
            continue;
        if (first)
            return FAIL(error, ERROR_USAGE, "--%s and --%s cannot be used together", first,
                        option_infos[option].name);
        first = option_infos[option].name;
    }
    return true;
}

static bool conclude(Options *options, Error *error)
{
    const char *const *given = options->given;
    const OptionSet axes = OPTION_BIT(OPTION_Q) | OPTION_BIT(OPTION_QXY) |
                           OPTION_BIT(OPTION_DETECTOR) | OPTION_BIT(OPTION_XI);
    if (given[OPTION_GAMMA])
        options->axis = AXIS_GAMMA;
    else if (given[OPTION_PAIRS] || given[OPTION_R])
        options->axis = AXIS_PAIRS;
    else if (given[OPTION_XI])
        options->axis = AXIS_SESANS;
    else if (given[OPTION_QXY] || given[OPTION_DETECTOR])
        options->axis = AXIS_DETECTOR;
    if (options->order && !given[OPTION_MULTIPLE])
        return FAIL(error, ERROR_USAGE, "--order needs --multiple");
    options->view = given[OPTION_VIEW];
    options->theme = given[OPTION_THEME];
    options->ascii = given[OPTION_ASCII] != NULL;
    options->resume = given[OPTION_RESUME] != NULL;
    return at_most_one(options, axes | OPTION_BIT(OPTION_R), error) &&
           at_most_one(options, axes | OPTION_BIT(OPTION_PAIRS) | OPTION_BIT(OPTION_GAMMA),
                       error) &&
           at_most_one(options, OPTION_BIT(OPTION_PINHOLE) | OPTION_BIT(OPTION_SLIT), error);
}

bool options_parse(const Syntax *syntax, size_t count, const char *const *words, Options *options,
                   Error *error)
{
    *options = (Options){.assignments = calloc(count + 1, sizeof(char *)),
                         .files = calloc(count + 1, sizeof(char *))};
    if (!options->assignments || !options->files)
        return FAIL_MEMORY(error);
    bool only_files = false;
    for (size_t i = 0; i < count; i++) {
        if (only_files)
            options->files[options->file_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            only_files = true;
        else if (words[i][0] != '-' || !words[i][1])
            take_word(syntax, words[i], options);
        else if (!take_option(syntax, count, words, &i, options, error))
            return false;
    }
    return conclude(options, error);
}

void options_free(Options *options)
{
    free(options->assignments);
    free(options->files);
    scan_free(&options->scan);
    *options = (Options){0};
}

size_t options_first_word(size_t count, const char *const *words)
{
    size_t at = 0;
    for (; at < count && text_starts(words[at], "--"); at++) {
        if (!words[at][2])
            return count;
        for (Option option = 0; option < OPTION_COUNT; option++) {
            if (option_infos[option].argument &&
                strcmp(words[at] + 2, option_infos[option].name) == 0) {
                at++;
                break;
            }
        }
    }
    return at < count ? at : count;
}

#include "tui/cli/subcommands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/text.h"
#include "tui/cli/report.h"
#include "tui/explorer/explorer.h"
#include "tui/lessons/lesson.h"

#define WITH(name) OPTION_BIT(OPTION_##name)
#define POINTS                                                                                     \
    (WITH(Q) | WITH(QXY) | WITH(DETECTOR) | WITH(XI) | WITH(PAIRS) | WITH(GAMMA) | WITH(R))
#define INSTRUMENT (WITH(PINHOLE) | WITH(SLIT) | WITH(MULTIPLE))
#define FILES (WITH(DATA) | WITH(ENTRY) | WITH(Q_UNIT))
#define METHOD (WITH(RADIATION) | WITH(DEVICE) | WITH(DTYPE) | WITH(CUTOFF) | WITH(THREADS))
#define MESSAGES (WITH(ASCII) | WITH(QUIET))
#define CURVE (POINTS | INSTRUMENT | WITH(ORDER) | FILES | METHOD | MESSAGES)

const Subcommand subcommands[] = {
    {{"the explorer",
      (POINTS & ~(WITH(QXY) | WITH(R))) | INSTRUMENT | FILES | METHOD | WITH(VIEW) | WITH(THEME) |
          WITH(ASCII) | WITH(RESUME),
      true},
     "[MODEL] [NAME=VALUE...] [FILE...]",
     "Explore a model live; with no model, pick one",
     "sascope cylinder radius=2nm radius_pd=10% mydata.txt",
     NULL},
    {{"eval", CURVE, true},
     "MODEL [NAME=VALUE...]",
     "Print a table of the curve",
     "sascope eval sphere radius=60 --q 0.001:0.5:200",
     eval_main},
    {{"plot", CURVE | WITH(VIEW) | WITH(THEME) | WITH(OUTPUT) | WITH(SIZE), true},
     "MODEL [NAME=VALUE...] [FILE...]",
     "Plot the curve as text or SVG",
     "sascope plot sphere@hardsphere volfraction=0.3 --output spheres.svg",
     plot_main},
    {{"fit", INSTRUMENT | FILES | METHOD | MESSAGES | WITH(FREE) | WITH(RANGE), true},
     "MODEL [NAME=VALUE...] --data FILE --free A,B",
     "Fit values to measured data",
     "sascope fit sphere radius=40 --data mydata.txt --free radius,scale,background",
     fit_main},
    {{"data", WITH(ENTRY) | WITH(Q_UNIT) | MESSAGES, false},
     "FILE",
     "Print a data file as it is read",
     "sascope data run.xml --entry 2",
     data_main},
    {{"compare", CURVE | WITH(ENGINES), true},
     "MODEL [NAME=VALUE...] --engines A,B",
     "Compare two devices or precisions",
     "sascope compare cylinder --engines single,cpu/quad",
     compare_main},
    {{"bench", CURVE | WITH(VARY) | WITH(CURVE), true},
     "MODEL [NAME=VALUE...] --vary NAME",
     "Time a change of one value",
     "sascope bench cylinder radius_pd=0.1 --vary radius",
     bench_main},
    {{"models", MESSAGES, false},
     "[WORD]",
     "List the models, or those that mention WORD",
     "sascope models shell",
     models_main},
    {{"describe", MESSAGES, true},
     "MODEL",
     "Explain a model and list its parameters",
     "sascope describe core_shell_sphere",
     describe_main},
    {{"devices", WITH(DEVICE) | WITH(THREADS) | MESSAGES, false},
     "",
     "List what sascope can compute on",
     "sascope devices",
     devices_main},
    {{"lesson", WITH(DEVICE) | WITH(DTYPE) | WITH(THREADS) | WITH(THEME) | WITH(ASCII), false},
     "[NAME]",
     "List the lessons, or play one",
     "sascope lesson size",
     lessons_main},
    {{NULL, 0, false}, NULL, NULL, NULL, NULL},
};

const Subcommand *subcommands_find(const char *name)
{
    for (const Subcommand *subcommand = subcommands + 1; subcommand->syntax.name; subcommand++)
        if (strcmp(subcommand->syntax.name, name) == 0)
            return subcommand;
    return subcommands;
}

/* To the explorer, a misspelt subcommand looks like a model. */
static bool check_spelling(const char *word, Error *error)
{
    Nearest nearest = {.word = word};
    for (const Subcommand *subcommand = subcommands + 1; subcommand->syntax.name; subcommand++)
        nearest_offer(&nearest, subcommand->syntax.name);
    if (!nearest.best || nearest.distance > 2 || strpbrk(word, "./="))
        return true;
    Catalogue *catalogue = catalogue_create();
    if (!catalogue)
        return FAIL_MEMORY(error);
    const bool known = catalogue_compose(catalogue, word, error) != NULL;
    catalogue_free(catalogue);
    return known || error->kind != ERROR_USAGE ||
           nearest_fail(&nearest, "subcommand or model", "", error);
}

/* `lesson NAME` and a bare FILE.lesson are both the explorer, playing that lesson. */
static bool take_lesson(const Subcommand **subcommand, Options *options, Error *error)
{
    if (options->file_count != 1 || options->given[OPTION_HELP] ||
        !((*subcommand)->action == lessons_main ||
          (*subcommand == subcommands && text_ends(options->files[0], LESSON_SUFFIX))))
        return true;
    Lesson *lesson = lesson_open(options->files[0], error);
    if (!lesson)
        return false;
    lesson_free(lesson);
    options->lesson = options->files[--options->file_count];
    *subcommand = subcommands;
    return true;
}

/* A reader that stops early, as `head` does, is no failure. */
static bool flush_output(Error *error)
{
    if (ferror(stdout)) /* errno has changed since; another write brings the cause back */
        putchar('\n');
    errno = EIO;
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return true;
    return FAIL(error, ERROR_INPUT, "cannot write the output: %s", strerror(errno));
}

static int perform(const Subcommand *subcommand, const Options *options)
{
    Error error;
    if (options->given[OPTION_HELP])
        subcommands_help(subcommand);
    else if (options->given[OPTION_VERSION])
        puts("sascope " SASCOPE_VERSION);
    else if (!subcommand->action)
        return explorer_run(options);
    else if (!subcommand->action(options, &error))
        return report_error(options, &error);
    return flush_output(&error) ? EXIT_DONE : report_error(options, &error);
}

int subcommands_run(size_t count, const char *const *words)
{
    if (count && strcmp(words[0], "complete") == 0) {
        subcommands_complete(count - 1, words + 1);
        return EXIT_DONE;
    }
    const size_t at = options_first_word(count, words);
    const char *first = at < count ? words[at] : "";
    if (strcmp(first, "help") == 0)
        return perform(subcommands_find(at + 1 < count ? words[at + 1] : ""),
                       &(Options){.given[OPTION_HELP] = ""});
    const Subcommand *subcommand = subcommands_find(first);
    const char **rest = calloc(count + 1, sizeof *rest);
    size_t rest_count = 0;
    for (size_t i = 0; rest && i < count; i++)
        if (i != at || subcommand == subcommands)
            rest[rest_count++] = words[i];

    Options options = {0};
    Error error;
    const bool parsed = (rest || FAIL_MEMORY(&error)) &&
                        (subcommand != subcommands || check_spelling(first, &error)) &&
                        options_parse(&subcommand->syntax, rest_count, rest, &options, &error) &&
                        take_lesson(&subcommand, &options, &error);
    options.method.widen = subcommand->action != NULL;
    const int status = parsed ? perform(subcommand, &options) : report_error(&options, &error);
    options_free(&options);
    free(rest);
    return status;
}

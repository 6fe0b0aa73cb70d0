#include "tests/support/fuzz.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compute/model/assign.h"
#include "tui/cli/describe.h"
#include "tui/cli/subcommands.h"
#include "tui/explorer/drive.h"
#include "tui/interchange/interchange.h"

#define PROMISE(holds) promise(holds, #holds)

static Error error;

static void promise(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\nlast error: %s\n", what, error.text);
    abort();
}

static Catalogue *catalogue(void)
{
    static Catalogue *shared;
    if (!shared)
        shared = catalogue_create();
    return shared;
}

static FILE *sink(void)
{
    static FILE *out;
    if (!out)
        out = fopen("/dev/null", "we");
    return out;
}

static bool read_data(char *text, size_t size)
{
    DataFile *file = data_parse(text, size, Q_UNIT_AS_FILE, &error);
    if (!file)
        return false;
    PROMISE(file->count > 0);
    for (const DataSet *set = file->sets; set < file->sets + file->count; set++) {
        const double *sigma = set->measurement.resolution.sigma;
        PROMISE(set->measurement.count > 0);
        for (size_t i = 0; i < set->measurement.count; i++) {
            PROMISE(isfinite(set->measurement.x[i]) && isfinite(set->value[i]));
            PROMISE(!sigma || (isfinite(sigma[i]) && sigma[i] >= 0));
        }
    }
    data_free(file);
    return true;
}

/* As far as the compiler, which is not ours to fuzz. */
static bool read_model(char *text, size_t size)
{
    (void)size;
    static Composite composite;
    Model *model = model_parse("fuzzed", "fuzzed.c", text, &error);
    if (!model)
        return false;
    composite = (Composite){.component_count = 1, .components = {{.form = model}}};
    Sample sample;
    bool done = composite_complete(&composite, &error);
    if (done) {
        describe_write(&composite, 80, false, sink());
        sample_init(&sample, &composite);
        done = sample_check(&sample, NULL, &error);
    }
    free(composite.parameters);
    model_free(model);
    return done;
}

static void check_sample(const Sample *sample)
{
    Sample again;
    sample_init(&again, sample->composite);
    Slot slots[SLOTS_MAX];
    const size_t count = assign_changes(sample, slots);
    for (size_t i = 0; i < count; i++) {
        char text[VALUE_TEXT_SIZE];
        PROMISE(assign_slot(&again, slots[i], assign_format(sample, slots[i], text), &error));
    }
    for (size_t i = 0; i < count; i++)
        PROMISE(sample_get(&again, slots[i]) == sample_get(sample, slots[i]));

    sample_init(&again, catalogue_compose(catalogue(), "sphere+cylinder@hardsphere", &error));
    assign_carry(&again, sample);
    PROMISE(sample_check(&again, NULL, &error));
}

/* The words of `eval`, one a line: options, a model expression, and assignments. */
static bool read_expressions(char *text, size_t size)
{
    (void)size;
    const char *words[WORDS_MAX];
    size_t count = 0;
    while (text && count < WORDS_MAX)
        words[count++] = strsep(&text, "\n");
    Options options;
    Catalogue *own = catalogue_create(); /* a catalogue keeps every expression that it is given */
    const bool named =
        options_parse(&subcommands_find("eval")->syntax, count, words, &options, &error) &&
        options.model && !expression_names_file(options.model);
    const Composite *composite = named ? catalogue_compose(own, options.model, &error) : NULL;
    Sample sample;
    if (composite)
        sample_init(&sample, composite);
    const bool done =
        composite && assign_words(&sample, options.assignment_count, options.assignments, &error);
    if (done)
        check_sample(&sample);
    options_free(&options);
    catalogue_free(own);
    return done;
}

static bool read_sasview(char *text, size_t size)
{
    (void)size;
    Exchange exchange = {0};
    sample_init(&exchange.sample, catalogue_compose(catalogue(), "sphere", &error));
    if (!sasview_read(text, catalogue(), &exchange, &(Notes){0}, &error))
        return false;
    check_sample(&exchange.sample);
    PROMISE(command_line_write(&exchange, sink(), NULL, &error));
    PROMISE(script_write(&exchange, sink(), NULL, &error));
    return sasview_write(&exchange, sink(), NULL, &error);
}

/* One explorer, put back to its first state. It has no device, so that the time goes to parsing. */
static Explorer *fresh_explorer(void)
{
    static const Options options = {.model = "cylinder"};
    static Explorer *explorer;
    static char *first;
    if (!explorer) {
        setlocale(LC_CTYPE, "C.UTF-8");
        setenv("SASCOPE_CC", "/dev/null", 1);
        setenv("OCL_ICD_VENDORS", "/dev/null", 1);
        setenv("CUDA_VISIBLE_DEVICES", "", 1);
        setenv("XDG_CONFIG_HOME", "/dev/null", 1);
        setenv("XDG_STATE_HOME", "/dev/null", 1);
        explorer = explorer_create(&options, &error);
        PROMISE(explorer && explorer_start(explorer, &error));
        first = explorer_snapshot(explorer);
    }
    PROMISE(explorer_restore(explorer, ORIGIN_STATE, first, &error));
    return explorer;
}

static void show(Explorer *explorer)
{
    static Grid grid;
    PROMISE(grid_resize(&grid, 80, 24));
    explorer_advance(explorer);
    explorer_draw(explorer, &grid);
}

/* With a lesson's rights, so that no line can write a file or start a program. */
static bool read_commands(char *text, size_t size)
{
    (void)size;
    Explorer *explorer = fresh_explorer();
    bool done = true;
    while (text)
        done &= explorer_command(explorer, ORIGIN_LESSON, strsep(&text, "\n"), &error);
    show(explorer);
    return done;
}

/* Runs a command on a file that holds the text. */
static bool open_as_file(Explorer *explorer, const char *command, const char *text, size_t size)
{
    const int file = memfd_create("fuzzed", MFD_CLOEXEC);
    PROMISE(write(file, text, size) == (ssize_t)size);
    const bool done = explorer_commandf(explorer, &error, "%s /proc/self/fd/%d", command, file);
    close(file);
    return done;
}

static bool read_state(char *text, size_t size)
{
    Explorer *explorer = fresh_explorer();
    if (!open_as_file(explorer, "open", text, size))
        return false;
    show(explorer);
    char *saved = explorer_snapshot(explorer);
    PROMISE(explorer_restore(explorer, ORIGIN_STATE, saved, &error));
    free(saved);
    return true;
}

static bool read_lesson(char *text, size_t size)
{
    Explorer *explorer = fresh_explorer();
    bool done = open_as_file(explorer, "lesson", text, size);
    const bool playing = done;
    for (int step = 0; done && step < 2; step++) {
        show(explorer);
        done = explorer_command(explorer, ORIGIN_USER, "step next", &error);
    }
    Error ending;
    PROMISE(!playing || explorer_command(explorer, ORIGIN_USER, "lesson off", &ending));
    return done;
}

static bool read_material(char *text, size_t size)
{
    (void)size;
    double sld;
    const bool done = material_sld(text, (Radiation){0}, &sld, &error);
    PROMISE(!done || isfinite(sld));
    return done;
}

const FuzzTarget fuzz_targets[] = {
    {"columns", read_data},       {"formats", read_data},
    {"models", read_model},       {"expressions", read_expressions},
    {"sasview", read_sasview},    {"commands", read_commands},
    {"states", read_state},       {"lessons", read_lesson},
    {"materials", read_material}, {0},
};

bool fuzz_run(const FuzzTarget *target, const void *bytes, size_t size, Error *refusal)
{
    char *text = calloc(size + 1, 1);
    if (!text)
        return false;
    const bool accepted = target->run(memcpy(text, bytes, size), size);
    free(text);
    *refusal = error;
    return accepted;
}

/* Curves that stay while the live one moves. */
#include <string.h>

#include "compute/model/quantity.h"
#include "tui/views/companion.h"
#include "tui/views/legend.h"
#include "tui/views/setup_words.h"

enum { PINS_MAX = 6 };

/* A pin keeps its place, and so its number, colour and dashes, when another goes. */
typedef struct {
    Companion pins[PINS_MAX];
    unsigned long made[PINS_MAX]; /* in order; 0 for a free place */
    unsigned long count;
} Pins;

/* PINS_MAX if there is none. */
static size_t newest(const Pins *pins)
{
    size_t last = 0;
    for (size_t i = 1; i < PINS_MAX; i++)
        last = pins->made[i] > pins->made[last] ? i : last;
    return pins->made[last] ? last : PINS_MAX;
}

static bool run_repin(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Pins *pins = state;
    const size_t last = newest(pins);
    if (last == PINS_MAX)
        return FAIL(error, ERROR_USAGE, "no curve is pinned");
    Setup setup = pins->pins[last].setup;
    if (!setup_amend(&setup, arguments->words, error) ||
        !(explorer->origin == ORIGIN_STATE || sample_check(&setup.sample, NULL, error)))
        return false;
    pins->pins[last].setup = setup;
    companion_request(explorer, &pins->pins[last]);
    return true;
}

static bool run_pin(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Pins *pins = state;
    Setup setup;
    if (!setup_read(explorer, arguments->words, &setup, error))
        return false;
    size_t place = PINS_MAX;
    for (size_t i = PINS_MAX; i-- > 0;) {
        if (!pins->made[i]) {
            place = i;
        } else if (explorer->origin == ORIGIN_USER &&
                   setup_scatters_alike(&pins->pins[i].setup, &setup)) {
            explorer_say(explorer, "That curve is pinned already, as number %zu", i + 1);
            return true;
        }
    }
    if (place == PINS_MAX)
        return FAIL(error, ERROR_USAGE, "%d curves are pinned, which is the most; unpin one first",
                    PINS_MAX);
    pins->made[place] = ++pins->count;
    pins->pins[place].setup = setup;
    companion_request(explorer, &pins->pins[place]);
    if (explorer->origin == ORIGIN_USER && !chart_shows_intensity(explorer))
        explorer_say(explorer, "Pinned; pins show in the views of I(q)");
    return true;
}

static void drop(Explorer *explorer, Pins *pins, size_t place)
{
    curve_free(explorer, &pins->pins[place].curve);
    pins->made[place] = 0;
}

static void reset(Explorer *explorer, void *state)
{
    for (size_t i = 0; i < PINS_MAX; i++)
        drop(explorer, state, i);
}

static bool run_unpin(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Pins *pins = state;
    if (strcmp(arguments->text, "all") == 0) {
        reset(explorer, pins);
        return true;
    }
    size_t number = newest(pins) + 1;
    if (number > PINS_MAX)
        return FAIL(error, ERROR_USAGE, "no curve is pinned");
    if (arguments->count &&
        !quantity_count(arguments->words[0], "a pin's number", 1, PINS_MAX, &number, error))
        return false;
    if (!pins->made[number - 1])
        return FAIL(error, ERROR_USAGE, "there is no pin %zu", number);
    drop(explorer, pins, number - 1);
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    Pins *pins = state;
    for (size_t i = 0; i < PINS_MAX; i++) {
        Companion *pin = &pins->pins[i];
        const bool cancelled = pin->curve.error.kind == ERROR_CANCELLED && !pin->curve.pending;
        if (pins->made[i] && (changed & CHANGED_METHOD || companion_is_behind(explorer, pin) ||
                              (cancelled && changed & CHANGED_SAMPLE)))
            companion_request(explorer, pin);
    }
}

static void label_setting(char label[LABEL_SIZE], const char *name, double value, double live)
{
    if (value != live)
        label_append(label, "%s%s %s", *label ? ", " : "", name, pretty_number(value, 4).text);
}

static void add_pins(Explorer *explorer, void *state, Chart *chart)
{
    const Pins *pins = state;
    const Setup *live = &explorer->setup;
    for (size_t i = 0; i < PINS_MAX && chart->scattering && chart->axis == AXIS_Q; i++) {
        if (!pins->made[i])
            continue;
        const Setup *setup = &pins->pins[i].setup;
        char differences[LABEL_SIZE] = "", label[LABEL_SIZE + 16];
        label_differences(explorer, &setup->sample, &live->sample, differences);
        label_setting(differences, "pinhole", setup->resolution.pinhole, live->resolution.pinhole);
        label_setting(differences, "slit", setup->resolution.slit_length,
                      live->resolution.slit_length);
        label_setting(differences, "slit width", setup->resolution.slit_width,
                      live->resolution.slit_width);
        label_setting(differences, "multiple", setup->multiple, live->multiple);
        snprintf(label, sizeof label, "pin %zu: %s", i + 1, *differences ? differences : "as now");
        companion_add(&pins->pins[i], chart, tone_curve(i), dash_broken(i), label);
    }
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    const Pins *pins = state;
    for (size_t i = 0; i < PINS_MAX; i++)
        if (pins->made[i])
            setup_write(&pins->pins[i].setup, "pin", "repin", out);
}

static const Command commands[] = {
    {"pin", "[MODEL] [NAME=VALUE...]", "Pin the curve, or that of other values", run_pin,
     complete_models, 0},
    {"repin", "NAME=VALUE...", "Change the newest pin", run_repin, NULL, 0},
    {"unpin", "[all|NUMBER]", "Remove the newest pin, or another", run_unpin, NULL, 0},
    {0},
};

static const Binding bindings[] = {
    {.key = "p", .command = "pin", .hint = "pin", .help = "Pin the curve"},
    {.key = "P", .command = "unpin", .help = "Remove the newest pin"},
    {0},
};

static const Overlay overlay = {add_pins};

const Feature pins_feature = {
    .name = "pins",
    .title = "Comparing",
    .state_size = sizeof(Pins),
    .commands = commands,
    .bindings = bindings,
    .destroy = reset,
    .update = update,
    .save = save,
    .reset = reset,
    .overlay = &overlay,
};

/* A family of curves over one parameter, which follows all the others. */
#include <string.h>

#include "compute/model/quantity.h"
#include "tui/views/companion.h"
#include "tui/views/course.h"
#include "tui/views/legend.h"

typedef struct {
    Course course;
    Companion members[COURSE_MAX];
} Sweep;

static void reset(Explorer *explorer, void *state)
{
    Sweep *sweep = state;
    sweep->course.composite = NULL;
    for (size_t i = 0; i < COURSE_MAX; i++) {
        curve_free(explorer, &sweep->members[i].curve);
        sweep->members[i].setup.sample.composite = NULL;
    }
}

/* Moving the swept parameter itself changes no member, and asks for none. */
static void request(Explorer *explorer, Sweep *sweep, bool all)
{
    for (size_t i = 0; i < sweep->course.count; i++) {
        Companion *member = &sweep->members[i];
        Setup setup = explorer->setup;
        Error error;
        if (!course_sample(explorer, &sweep->course, sweep->course.values[i], &setup.sample,
                           &error)) {
            curve_free(explorer, &member->curve);
            member->curve.error = error;
            member->setup = setup;
            member->setup.sample.settings[sweep->course.slot.parameter].value =
                sweep->course.values[i];
        } else if (all || !member->setup.sample.composite || member->curve.error.kind ||
                   !sample_equal(&member->setup.sample, &setup.sample)) {
            member->setup = setup;
            companion_request(explorer, member);
        }
    }
}

static bool is_off(const Explorer *explorer, const Sweep *sweep, const Arguments *arguments)
{
    Slot slot;

    if (arguments->count || !sweep->course.composite)
        return strcmp(arguments->text, "off") == 0;
    return !explorer_selected(explorer, &slot) || slot_equal(slot, sweep->course.slot);
}

static bool run_sweep(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Sweep *sweep = state;
    Course course = {0};
    if (!is_off(explorer, sweep, arguments) && !course_read(explorer, arguments, &course, error))
        return false;
    reset(explorer, sweep);
    sweep->course = course;
    request(explorer, sweep, true);
    if (course.composite && explorer->origin == ORIGIN_USER && !chart_shows_intensity(explorer))
        explorer_say(explorer, "Sweeping; the family shows in the views of I(q)");
    return true;
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    Sweep *sweep = state;
    if (!sweep->course.composite)
        return;
    course_follow(explorer, &sweep->course);
    if (!sweep->course.composite)
        reset(explorer, sweep);
    else if (changed & (CHANGED_SAMPLE | CHANGED_MEASUREMENT | CHANGED_METHOD))
        request(explorer, sweep, changed & (CHANGED_MEASUREMENT | CHANGED_METHOD));
}

/* Whole lines read best in a family, so dashes are kept for when colours run out. */
static void add_family(Explorer *explorer, void *state, Chart *chart)
{
    const Sweep *sweep = state;
    if (!sweep->course.composite || !chart->scattering || chart->axis != AXIS_Q)
        return;
    const bool plain = theme_colours(&explorer->theme, 256) == 0;
    for (size_t i = 0; i < sweep->course.count; i++) {
        char label[LABEL_SIZE] = "";
        label_slot(explorer, &sweep->members[i].setup.sample, sweep->course.slot, label);
        companion_add(&sweep->members[i], chart, tone_curve(i),
                      plain || i >= CURVE_TONES ? dash_broken(i) : DASH_SOLID, label);
    }
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    const Course *course = &((const Sweep *)state)->course;
    if (!course->composite)
        return;
    char name[SLOT_NAME_SIZE], value[NUMBER_TEXT_SIZE];
    fprintf(out, "sweep %s", slot_name(course->composite, course->slot, name));
    for (size_t i = 0; i < course->count; i++)
        fprintf(out, "%c%s", i ? ',' : ' ', quantity_format(course->values[i], value));
    fputc('\n', out);
}

static const Command commands[] = {
    {"sweep", "[NAME|off] [FROM:TO:COUNT]", "Draw a family of curves over a parameter", run_sweep,
     complete_slots, 0},
    {0},
};

static const Binding bindings[] = {
    {.key = "s", .command = "sweep", .help = "Sweep the selected parameter, or stop"},
    {0},
};

static const Overlay overlay = {add_family};

const Feature sweep_feature = {
    .name = "sweep",
    .title = "Comparing",
    .state_size = sizeof(Sweep),
    .commands = commands,
    .bindings = bindings,
    .destroy = reset,
    .update = update,
    .save = save,
    .reset = reset,
    .overlay = &overlay,
};

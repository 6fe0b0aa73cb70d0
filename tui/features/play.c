/* Moves one parameter to and fro. */
#include <math.h>
#include <string.h>

#include "compute/base/clock.h"
#include "compute/model/assign.h"
#include "tui/views/course.h"

#define FRAME_SECONDS (1.0 / 25)
#define PASS_SECONDS 4.0
#define STEP_MOST 0.08 /* of a pass: a slow model still gets a dozen frames */

extern const Feature play_feature;

typedef struct {
    Course course;
    Sample before;
    double value;  /* as it was last set */
    double phase;  /* up from 0 to 1, and back from 1 to 2 */
    double ticked; /* when */
} Play;

static void stop(Explorer *explorer, void *state)
{
    ((Play *)state)->course.composite = NULL;
    explorer_wake_in(explorer, &play_feature, -1);
}

static bool run_play(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Play *play = state;
    if (arguments->count ? strcmp(arguments->text, "off") == 0 : play->course.composite != NULL) {
        stop(explorer, play);
        return true;
    }
    if (!course_read(explorer, arguments, &play->course, error))
        return false;
    const Course *course = &play->course;
    const double from = course->values[0], to = course->values[course->count - 1];
    play->before = explorer->setup.sample;
    play->value = sample_get(&play->before, course->slot);
    play->phase = course->ratios ? log(play->value / from) / log(to / from)
                                 : (play->value - from) / (to - from);
    play->phase = fmin(fmax(play->phase, 0), 1);
    play->ticked = clock_seconds();
    explorer_checkpoint(explorer);
    explorer_wake_in(explorer, &play_feature, 0);
    char name[SLOT_NAME_SIZE];
    if (explorer->origin == ORIGIN_USER)
        explorer_say(explorer, "Playing %s", slot_name(course->composite, course->slot, name));
    return true;
}

/* The user's own change to that number, or to the model, ends it. */
static bool is_playing(const Explorer *explorer, const Play *play)
{
    const Sample *sample = &explorer->setup.sample;
    return play->course.composite == sample->composite &&
           sample_get(sample, play->course.slot) == play->value;
}

static void wake(Explorer *explorer, void *state)
{
    Play *play = state;
    if (!is_playing(explorer, play)) {
        stop(explorer, play);
        return;
    }
    explorer_wake_in(explorer, &play_feature, FRAME_SECONDS);
    const Curve *shown = explorer->view->measure ? &explorer->view_curve : &explorer->curve;
    if (shown->pending && !(shown->coarse && sample_equal(&shown->sample, &explorer->setup.sample)))
        return;
    const double now = clock_seconds();
    play->phase = fmod(play->phase + fmin((now - play->ticked) / PASS_SECONDS, STEP_MOST), 2);
    play->ticked = now;
    const double value = course_value(&play->course, 1 - fabs(1 - play->phase));
    Sample sample;
    Error refusal;
    /* It passes over values that the model's rules refuse. */
    if (course_sample(explorer, &play->course, value, &sample, &refusal) &&
        sample_check(&sample, NULL, &refusal)) {
        explorer->setup.sample = sample;
        play->value = value;
    }
}

static bool modal(Explorer *explorer, void *state)
{
    return is_playing(explorer, state);
}

/* Puts the number back, with its tie, and keeps what else has been changed meanwhile. */
static bool cancel(Explorer *explorer, void *state)
{
    Play *play = state;
    if (!is_playing(explorer, play))
        return false;
    const Slot slot = play->course.slot;
    Sample sample = explorer->setup.sample;
    char text[VALUE_TEXT_SIZE];
    Error refusal;
    if (assign_slot(&sample, slot, assign_format(&play->before, slot, text), &refusal) &&
        sample_check(&sample, NULL, &refusal))
        explorer->setup.sample = sample;
    stop(explorer, play);
    return true;
}

static const Command commands[] = {
    {"play", "[NAME|off] [FROM:TO]", "Animate a parameter", run_play, complete_slots, 0},
    {0},
};

static const Binding bindings[] = {
    {.key = "Space", .command = "play", .help = "Animate the selected parameter"},
    {.key = "Space",
     .command = "play off",
     .scope = "play",
     .hint = "stop",
     .help = "Stop the animation where it is"},
    {0},
};

const Feature play_feature = {
    .name = "play",
    .title = "Comparing",
    .state_size = sizeof(Play),
    .commands = commands,
    .bindings = bindings,
    .wake = wake,
    .cancel = cancel,
    .modal = modal,
    .reset = stop,
};

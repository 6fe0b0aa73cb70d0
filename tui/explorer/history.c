/* Undo and redo. */
#include <stdlib.h>
#include <string.h>

#include "compute/base/clock.h"
#include "compute/base/text.h"
#include "tui/explorer/core.h"

enum { STEPS_MAX = 200 };

/* Longer than a keyboard waits before it repeats. */
static const double GESTURE_SECONDS = 0.7;

struct History {
    /* Those before `at` can be undone, and the rest redone. A move swaps one with the setup. */
    Setup *steps[STEPS_MAX];
    size_t count, at;
    unsigned long moves;
    char gesture[SLOT_NAME_SIZE + 64];
    double gesture_time;
};

static bool instrument_equal(const Setup *a, const Setup *b)
{
    return a->resolution.pinhole == b->resolution.pinhole &&
           a->resolution.slit_length == b->resolution.slit_length &&
           a->resolution.slit_width == b->resolution.slit_width && a->multiple == b->multiple;
}

bool measuring_equal(const Setup *a, const Setup *b)
{
    return a->q_min == b->q_min && a->q_max == b->q_max && a->q_count == b->q_count &&
           instrument_equal(a, b);
}

bool setup_scatters_alike(const Setup *a, const Setup *b)
{
    return sample_equal(&a->sample, &b->sample) && instrument_equal(a, b);
}

static void cut_to(History *history, size_t count)
{
    while (history->count > count)
        free(history->steps[--history->count]);
}

static bool continues_gesture(History *history, const char *gesture)
{
    const double now = clock_seconds();
    const bool continues = gesture && strcmp(gesture, history->gesture) == 0 &&
                           now - history->gesture_time < GESTURE_SECONDS;
    text_copy(history->gesture, sizeof history->gesture, gesture ? gesture : "");
    history->gesture_time = now;
    return continues;
}

void history_record(Explorer *explorer, const Setup *before, const char *gesture)
{
    Core *core = explorer->core;
    if (!core->history && !(core->history = calloc(1, sizeof *core->history)))
        return;
    History *history = core->history;
    if (continues_gesture(history, gesture))
        return;
    cut_to(history, history->at);
    const Setup *last = history->at ? history->steps[history->at - 1] : NULL;
    if (last && sample_equal(&last->sample, &before->sample) && measuring_equal(last, before))
        return;
    Setup *step = malloc(sizeof *step);
    if (!step)
        return;
    *step = *before;
    if (history->count == STEPS_MAX) {
        free(history->steps[0]);
        for (size_t i = 1; i < STEPS_MAX; i++)
            history->steps[i - 1] = history->steps[i];
        history->count--;
    }
    history->steps[history->count++] = step;
    history->at = history->count;
}

void explorer_checkpoint(Explorer *explorer)
{
    history_record(explorer, &explorer->setup, NULL);
}

bool history_move(Explorer *explorer, bool back)
{
    History *history = explorer->core->history;
    if (!history || history->at == (back ? 0 : history->count))
        return false;
    Setup *step = history->steps[back ? --history->at : history->at++];
    const Setup present = explorer->setup;
    explorer->setup = *step;
    *step = present;
    history->gesture[0] = '\0';
    history->moves++;
    return true;
}

unsigned long history_moves(const Explorer *explorer)
{
    return explorer->core->history ? explorer->core->history->moves : 0;
}

void history_free(Explorer *explorer)
{
    if (explorer->core->history)
        cut_to(explorer->core->history, 0);
    free(explorer->core->history);
    explorer->core->history = NULL;
}

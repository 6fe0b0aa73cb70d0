/* Sensitivity: a strip for the selected parameter, and a view of all. Both are computed after the
 * curve has arrived, and give way to the next one. */
#include "compute/analysis/sensitivity.h"

#include <stdlib.h>

#include "tui/features/sensitivity/table.h"

typedef struct {
    bool strip;
    bool lines; /* the view's second form */
    Table *table;
    Error error; /* why there is no table */
} State;

typedef struct {
    Job job;
    Table *table;
} Work;

static bool run_work(Job *job, Instrument *instrument)
{
    Table *table = ((Work *)job)->table;
    return sensitivity_compute(instrument, &job->sample, &job->method, &table->curve.measurement,
                               table->slot_count, table->slots, table->rows, &job->error);
}

static void release_work(Job *job)
{
    free(((Work *)job)->table);
}

static void drop_table(Explorer *explorer, void *state)
{
    (void)explorer;
    State *own = state;
    free(own->table);
    own->table = NULL;
    own->error.kind = ERROR_NONE;
}

static void finish_work(Job *job, void *context)
{
    State *own = job->lane;
    drop_table(context, own);
    if (job->done) {
        own->table = ((Work *)job)->table;
        ((Work *)job)->table = NULL;
    } else {
        own->error = job->error;
    }
}

static bool strip_slot(const Explorer *explorer, Slot *slot)
{
    return explorer_selected(explorer, slot) && sensitivity_exists(&explorer->setup.sample, *slot);
}

static void request(Explorer *explorer, State *own)
{
    static const JobType type = {run_work, release_work, finish_work};
    const Curve *curve = &explorer->curve;
    Slot slots[TABLE_SLOTS];
    size_t count = 0;
    if (!curve_is_current(curve) || curve->sample.composite != explorer->setup.sample.composite)
        return;
    if (explorer_shows(explorer, "sensitivity"))
        count = sensitivity_slots(&curve->sample, slots, TABLE_SLOTS);
    else if (own->strip && chart_shows_intensity(explorer))
        count = strip_slot(explorer, slots);
    Table *table =
        count > 0 ? calloc(1, sizeof *table + count * THINNED_POINTS * sizeof(double)) : NULL;
    Work *work =
        table ? (Work *)job_create(&type, sizeof *work, &curve->sample, &explorer->method) : NULL;
    if (!work) {
        free(table);
        worker_forget(explorer->worker, own);
        drop_table(explorer, own);
        return;
    }
    thinned_copy(&table->curve, curve);
    table->composite = curve->sample.composite;
    for (; table->slot_count < count; table->slot_count++)
        table->slots[table->slot_count] = slots[table->slot_count];
    work->table = table;
    work->job.lane = own;
    work->job.priority = PRIORITY_BACK;
    worker_submit(explorer->worker, &work->job);
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    bool whole = explorer_shows(explorer, "sensitivity");
    if ((changed & CHANGED_MODEL) || ((changed & CHANGED_VIEW) && whole)) {
        worker_forget(explorer->worker, state);
        drop_table(explorer, state);
    }
    if (changed & (CHANGED_CURVE | CHANGED_VIEW | (whole ? 0 : CHANGED_SELECTION)))
        request(explorer, state);
}

static void draw_view(Explorer *explorer, void *state, const View *view, Grid *grid, Rect rect)
{
    (void)view;
    const State *own = state;
    if (!own->table)
        grid_wrap(grid, rect_inset(rect, 1, 1), 0, STYLE(TONE_DIM),
                  own->error.kind != ERROR_NONE ? own->error.text : "Varying each parameter…");
    else if (own->lines)
        table_draw_lines(explorer, own->table, grid, rect);
    else
        table_draw_bars(explorer, own->table, grid, rect);
}

static void switch_form(Explorer *explorer, void *state, const View *view)
{
    (void)explorer;
    (void)view;
    ((State *)state)->lines = !((State *)state)->lines;
}

static int strip_height(Explorer *explorer, void *state, int width, int room)
{
    (void)width;
    enum { LEAST = 4, MOST = 10 };
    if (!((State *)state)->strip || !chart_shows_intensity(explorer) || room < LEAST)
        return 0;
    return within(room / 3 + 2, LEAST, MOST);
}

static void draw_strip(Explorer *explorer, void *state, Grid *grid, Rect rect)
{
    const State *own = state;
    Slot slot;
    bool exists = strip_slot(explorer, &slot);
    if (exists && own->error.kind == ERROR_NONE)
        table_draw_strip(explorer, own->table, slot, grid, rect);
    else
        grid_wrap(grid, rect_inset(rect, 1, 0), 0, STYLE(TONE_DIM),
                  exists ? own->error.text
                         : "Select a continuous parameter of I(q) to see its sensitivity.");
}

static bool run_strip(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    State *own = state;
    if (!command_switch(arguments, &own->strip, error))
        return false;
    request(explorer, own);
    return true;
}

static void save(Explorer *explorer, void *state, FILE *out)
{
    (void)explorer;
    if (((State *)state)->strip)
        fputs("sensitivity on\n", out);
}

static void reset(Explorer *explorer, void *state)
{
    (void)explorer;
    State *own = state;
    own->strip = own->lines = false;
}

const Feature sensitivity_feature = {
    .name = "sensitivity",
    .title = "Checks",
    .state_size = sizeof(State),
    .commands =
        (const Command[]){
            {"sensitivity", "[on|off]", "Show the selected parameter's sensitivity",
             .run = run_strip},
            {0},
        },
    .bindings =
        (const Binding[]){
            {"~", .command = "sensitivity"},
            {"S", "view sensitivity", .help = "All sensitivities; again for lines"},
            {0},
        },
    .views =
        (const View[]){
            {"sensitivity", "Sensitivity", "Which q range measures which parameter", 130,
             .draw = draw_view, .again = switch_form, .mouse = chart_mouse},
            {0},
        },
    .strips = (const Strip[]){{STRIP_BELOW, 20, strip_height, draw_strip}, {0}},
    .destroy = drop_table,
    .update = update,
    .save = save,
    .reset = reset,
};

/* Warnings above the status line: the sanity checks' findings, with the key that applies the fix,
 * and the notes that came with the curve. */
#include "compute/analysis/sanity.h"

#include "compute/base/text.h"
#include "compute/instrument/source.h"
#include "tui/explorer/explorer.h"
#include "tui/views/thinned.h"

enum { WHY_ROWS_MAX = 2 };

typedef struct {
    bool off;
    Findings findings;
    Notes notes; /* those that no finding covers */
} State;

typedef struct {
    Job job;
    Thinned curve;
    Report report;
    Findings findings;
} Check;

static bool run_check(Job *job, Instrument *instrument)
{
    Check *check = (Check *)job;
    sanity_check(instrument, &job->sample, &job->method, &check->curve.measurement,
                 check->curve.values, &check->report, &check->findings);
    /* A check that had to give way has found nothing, which must not pass for all being well. */
    return method_proceed(&job->method, 1, &job->error);
}

/* A curve that has failed has its own message. */
static void take_notes(const Explorer *explorer, State *own)
{
    const Curve *curve =
        explorer->view_curve.measurement.count > 0 ? &explorer->view_curve : &explorer->curve;
    own->notes.count = 0;
    for (size_t i = 0; i < curve->report.notes.count && curve->error.kind == ERROR_NONE; i++)
        if (!sanity_covers(&own->findings, curve->report.notes.text[i]))
            notes_add(&own->notes, "%s", curve->report.notes.text[i]);
}

static void finish_check(Job *job, void *context)
{
    const Explorer *explorer = context;
    State *own = job->lane;
    if (job->done && job->sample.composite == explorer->setup.sample.composite)
        own->findings = ((Check *)job)->findings;
    take_notes(explorer, own);
}

static void request(Explorer *explorer, State *own)
{
    static const JobType type = {.run = run_check, .finish = finish_check};
    bool detector = explorer->view_curve.measurement.axis == AXIS_DETECTOR;
    const Curve *curve = detector ? &explorer->view_curve : &explorer->curve;
    if (own->off || curve->error.kind != ERROR_NONE) {
        worker_forget(explorer->worker, own);
        own->findings.count = 0;
        take_notes(explorer, own);
        return;
    }
    Check *check = curve_is_current(curve) ? (Check *)job_create(&type, sizeof *check,
                                                                 &curve->sample, &explorer->method)
                                           : NULL;
    if (!check)
        return;
    thinned_copy(&check->curve, curve);
    check->report = curve->report;
    check->job.lane = own;
    check->job.priority = PRIORITY_BACK;
    worker_submit(explorer->worker, &check->job);
}

static void update(Explorer *explorer, void *state, unsigned changed)
{
    State *own = state;
    if (changed & CHANGED_MODEL)
        own->findings.count = own->notes.count = 0;
    if (changed & (CHANGED_CURVE | CHANGED_VIEW))
        request(explorer, own);
}

static bool run_checks(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    State *own = state;
    bool on = !own->off;
    if (!command_switch(arguments, &on, error))
        return false;
    own->off = !on;
    request(explorer, own);
    return true;
}

static void list_warnings(Explorer *explorer, const State *own)
{
    char text[(FINDINGS_MAX + NOTES_MAX) * (NOTE_SIZE + 4)];
    Choice choices[FINDINGS_MAX];
    size_t fixes = own->findings.count, used = 0;
    for (size_t i = 0; i < fixes + own->notes.count; i++)
        used +=
            (size_t)snprintf(text + used, sizeof text - used, "%s! %s", i > 0 ? "\n" : "",
                             i < fixes ? own->findings.finding[i].why : own->notes.text[i - fixes]);
    for (size_t i = 0; i < fixes; i++)
        choices[i] =
            (Choice){own->findings.finding[i].command, NULL, own->findings.finding[i].command};
    if (fixes > 0)
        explorer_choose(explorer, "Warnings", text, choices, fixes);
    else
        explorer_show(explorer, "Warnings", text);
}

static bool run_remedy(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)arguments;
    const State *own = state;
    const Findings findings = own->findings;
    if (findings.count + own->notes.count > 1)
        list_warnings(explorer, own);
    else if (findings.count == 0)
        explorer_say(explorer, "The checks have no fix to offer");
    else
        return explorer_command(explorer, explorer->origin, findings.finding[0].command, error);
    return true;
}

enum { MARGIN = 3 };

/* The first warning, and after it, on its last row or on one more, the key and what it offers. */
typedef struct {
    const char *why, *key;
    char offer[FIX_SIZE + 32];
    int why_rows, rows, key_column;
} Layout;

static Layout lay_out(const Explorer *explorer, const State *own, int width)
{
    const Finding *first = own->findings.count > 0 ? own->findings.finding : NULL;
    size_t count = own->findings.count + own->notes.count;
    if (count == 0 || width <= MARGIN)
        return (Layout){.why = "", .key = ""};
    Layout layout = {first ? first->why : own->notes.text[0],
                     .key = explorer_key(explorer, "remedy")};
    if (count > 1)
        snprintf(layout.offer, sizeof layout.offer, "%s%s%zu more", first ? first->command : "",
                 first ? ", and " : "", count - 1);
    else if (first)
        text_copy(layout.offer, sizeof layout.offer, first->command);
    layout.key = !*layout.offer ? "" : *layout.key ? layout.key : ":remedy";
    char last[NOTE_SIZE] = "";
    for (const char *rest = layout.why; *rest && layout.why_rows < WHY_ROWS_MAX;
         layout.why_rows++) {
        const char *line = rest;
        snprintf(last, sizeof last, "%.*s",
                 (int)glyphs_line(line, width - MARGIN, explorer->ascii, &rest), line);
    }
    int column = MARGIN + glyphs_width(last, explorer->ascii) + 2;
    bool fits =
        !*layout.offer ||
        column + glyphs_width(layout.key, true) + 1 + glyphs_width(layout.offer, true) <= width;
    layout.rows = layout.why_rows + !fits;
    layout.key_column = fits ? column : MARGIN;
    return layout;
}

static int height(Explorer *explorer, void *state, int width, int room)
{
    int rows = explorer->presenting ? 0 : lay_out(explorer, state, width).rows;
    return rows <= room ? rows : 0;
}

static void draw(Explorer *explorer, void *state, Grid *grid, Rect rect)
{
    Layout layout = lay_out(explorer, state, rect.width);
    Rect why = {rect.x + MARGIN, rect.y, rect.width - MARGIN, layout.why_rows};
    Rect line = {rect.x + layout.key_column, rect.y + layout.rows - 1,
                 rect.width - layout.key_column, 1};
    grid_text(grid, rect.x + 1, rect.y, 1, STYLE_WITH(TONE_WARNING, STYLE_BOLD), "!");
    grid_wrap(grid, why, 0, STYLE(TONE_WARNING), layout.why);
    grid_append(grid, &line, STYLE(TONE_KEY), "%s", layout.key);
    grid_append(grid, &line, STYLE(TONE_TEXT), " %s", layout.offer);
}

const Feature sanity_feature = {
    .name = "sanity",
    .title = "Checks",
    .state_size = sizeof(State),
    .commands =
        (const Command[]){
            {"remedy", NULL, "Apply the fix that a check offers", .run = run_remedy},
            {"checks", "[on|off]", "Run the sanity checks", .run = run_checks},
            {0},
        },
    .bindings = (const Binding[]){{"W", .command = "remedy"}, {0}},
    .strips = (const Strip[]){{STRIP_BOTTOM, 0, height, draw}, {0}},
    .update = update,
};

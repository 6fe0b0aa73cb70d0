/* Plays lessons. Each step is replayed from a fresh state, so that it shows what its narration says
 * whatever the sliders did on the step before. */
#include <stdlib.h>
#include <string.h>

#include "tui/explorer/explorer.h"
#include "tui/lessons/lesson.h"

enum { NARRATION_WIDTH_MAX = 110 };

typedef struct {
    Lesson *lesson;
    size_t step;
    char *narration;
    char *work; /* the user's state from before the lesson; NULL if it came first */
} Player;

static void put_away(Explorer *explorer, void *state)
{
    (void)explorer;
    Player *player = state;
    lesson_free(player->lesson);
    free(player->narration);
    free(player->work);
    *player = (Player){0};
}

static bool show_step(Explorer *explorer, Player *player, const Lesson *lesson, size_t step,
                      Error *error)
{
    char *commands = lesson_commands(lesson, step),
         *narration = lesson_narration(lesson, step, false);
    const bool done = commands && narration
                          ? explorer_restore(explorer, ORIGIN_LESSON, commands, error)
                          : FAIL_MEMORY(error);
    free(commands);
    if (!done) {
        error_prefix(error, "%.80s, step %zu: ", lesson->title, step + 1);
        free(narration);
        return false;
    }
    free(player->narration);
    player->narration = narration;
    player->step = step;
    return true;
}

static bool begin(Explorer *explorer, Player *player, const char *name, bool keep_work,
                  Error *error)
{
    Lesson *lesson = lesson_open(name, error);
    char *work = lesson && keep_work && !player->lesson ? explorer_snapshot(explorer) : NULL;
    if (!lesson || !show_step(explorer, player, lesson, 0, error)) {
        lesson_free(lesson);
        free(work);
        return false;
    }
    lesson_free(player->lesson);
    player->lesson = lesson;
    if (work)
        player->work = work;
    return true;
}

static void offer_lessons(Explorer *explorer, const Player *player)
{
    char names[LESSONS_MAX][USER_NAME_SIZE], lines[LESSONS_MAX][USER_NAME_SIZE + 8];
    Lesson *lessons[LESSONS_MAX];
    Choice choices[LESSONS_MAX + 1];
    size_t count = 0;
    if (player->lesson)
        choices[count++] = (Choice){
            "off", player->work ? "End the lesson, and go back to your own work" : "End the lesson",
            "lesson off"};
    const size_t found = lesson_names(names);
    for (size_t i = 0; i < found; i++) {
        Error error;
        lessons[i] = lesson_open(names[i], &error);
        snprintf(lines[i], sizeof lines[i], "lesson %.63s", names[i]);
        choices[count++] =
            (Choice){names[i], lessons[i] ? lessons[i]->title : "(cannot be read)", lines[i]};
    }
    explorer_choose(explorer, "Lessons", NULL, choices, count);
    for (size_t i = 0; i < found; i++)
        lesson_free(lessons[i]);
}

static bool run_lesson(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Player *player = state;
    if (!arguments->count) {
        offer_lessons(explorer, player);
        return true;
    }
    if (strcmp(arguments->words[0], "off") != 0)
        return begin(explorer, player, arguments->words[0], true, error);
    const bool restored =
        !player->work || explorer_restore(explorer, ORIGIN_USER, player->work, error);
    put_away(explorer, player);
    return restored;
}

static bool run_step(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    Player *player = state;
    if (!player->lesson)
        return FAIL(error, ERROR_USAGE, "no lesson is open; %s lists them",
                    explorer_key(explorer, "lesson"));
    const char *word = arguments->words[0];
    const bool next = strcmp(word, "next") == 0, previous = strcmp(word, "previous") == 0;
    const size_t count = player->lesson->step_count;
    char *end = NULL;
    const size_t number = next       ? player->step + 2
                          : previous ? player->step
                                     : strtoul(word, &end, 10);
    if (end && (*end || number < 1 || number > count))
        return FAIL(error, ERROR_USAGE, "a step is next, previous, or a number from 1 to %zu",
                    count);
    if (number >= 1 && number <= count)
        return show_step(explorer, player, player->lesson, number - 1, error);
    explorer_say(explorer,
                 next ? "That was the last step; %s lists the lessons"
                      : "This is the first step; %s lists the lessons",
                 explorer_key(explorer, "lesson"));
    return true;
}

static bool run_present(Explorer *explorer, void *state, const Arguments *arguments, Error *error)
{
    (void)state;
    return command_switch(arguments, &explorer->presenting, error);
}

static void complete_lessons(Explorer *explorer, void *state, Completion *completion)
{
    (void)explorer, (void)state;
    char names[LESSONS_MAX][USER_NAME_SIZE];
    completion->files = strpbrk(completion->start, "./~") != NULL;
    completion_offer(completion, "off");
    for (size_t i = 0, count = lesson_names(names); i < count; i++)
        completion_offer(completion, names[i]);
}

static bool start(Explorer *explorer, void *state, Error *error)
{
    return !explorer->options->lesson ||
           begin(explorer, state, explorer->options->lesson, false, error);
}

/* Long lines are hard to read, on a projector most of all. */
static int narration_width(int width)
{
    return width - 2 < NARRATION_WIDTH_MAX ? width - 2 : NARRATION_WIDTH_MAX;
}

static int strip_height(Explorer *explorer, void *state, int width, int room)
{
    (void)room;
    const Player *player = state;
    Grid none = {.ascii = explorer->ascii};
    if (!player->lesson)
        return 0;
    /* At least four rows, so that the plot holds still from step to step. */
    const int rows = grid_wrap(&none, (Rect){.width = narration_width(width)}, 0, STYLE(TONE_TEXT),
                               player->narration);
    return 1 + (rows < 4 ? 4 : rows);
}

static void strip_draw(Explorer *explorer, void *state, Grid *grid, Rect rect)
{
    const Player *player = state;
    rect = (Rect){rect.x + 1, rect.y, narration_width(rect.width), rect.height};
    Rect head = rect_cut_top(&rect, 1);
    char place[96];
    snprintf(place, sizeof place, " %zu/%zu  %.20s next  %.20s back", player->step + 1,
             player->lesson->step_count, explorer_key(explorer, "step next"),
             explorer_key(explorer, "step previous"));
    head.width -= grid_text_right(grid, head.x, head.y, head.width, STYLE(TONE_KEY), place);
    grid_append(grid, &head, STYLE_WITH(TONE_ACCENT, STYLE_BOLD), "%s  ",
                player->lesson->steps[player->step].heading);
    grid_append(grid, &head, STYLE(TONE_DIM), "%s", player->lesson->title);
    grid_wrap(grid, rect, 0, STYLE_WITH(TONE_TEXT, explorer->presenting ? STYLE_BOLD : 0),
              player->narration);
}

const Feature lessons_feature = {
    .name = "lessons",
    .title = "Teaching",
    .state_size = sizeof(Player),
    .commands =
        (const Command[]){
            {"lesson", "[NAME]", "List the lessons, play one, or end it with off", run_lesson,
             complete_lessons, COMMAND_TRUSTED | COMMAND_REST},
            {"step", "next|previous|NUMBER", "Go to another step of the lesson", run_step, NULL,
             COMMAND_TRUSTED},
            {"present", "[on|off]", "Give the plot the width, for a projector", .run = run_present},
            {0},
        },
    .bindings =
        (const Binding[]){
            {"L", .command = "lesson"},
            {"n", .command = "step next", .help = "Next step of the lesson"},
            {"N", .command = "step previous", .help = "Step back in the lesson"},
            {"H", .command = "present"},
            {0},
        },
    .strips = (const Strip[]){{STRIP_TOP, 0, strip_height, strip_draw}, {0}},
    .start = start,
    .destroy = put_away,
};

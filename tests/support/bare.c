#include "tests/support/bare.h"

#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

Explorer *bare_start(const char *model)
{
    static Options options;
    options = (Options){.model = model, .method.device.backend = BACKEND_CPU};
    screen_set_environment();
    setlocale(LC_CTYPE, "C.UTF-8");
    assert_int_equal(chdir(screen_folder()), 0);
    Error error;
    Explorer *explorer = explorer_create(&options, &error);
    assert_done(explorer, &error);
    bare_screen(explorer, 80, 24);
    assert_done(explorer_start(explorer, &error), &error);
    return explorer;
}

void bare_free(Explorer *explorer)
{
    while (worker_status(explorer->worker).busy) {
        worker_cancel(explorer->worker);
        for (Job *job; (job = worker_take(explorer->worker));)
            job_free(job);
        usleep(1000);
    }
    explorer_free(explorer);
}

void bare_run(Explorer *explorer, const char *line)
{
    Error error;
    assert_done(explorer_command(explorer, ORIGIN_USER, line, &error), &error);
}

const char *bare_refusal(Explorer *explorer, Origin origin, const char *line)
{
    static Error error;
    if (explorer_command(explorer, origin, line, &error))
        fail_msg("'%s' was accepted", line);
    return error.text;
}

double bare_value(const Explorer *explorer, const char *name)
{
    Slot slot;
    Error error;
    assert_done(slot_find(explorer->setup.sample.composite, name, &slot, &error), &error);
    return sample_get(&explorer->setup.sample, slot);
}

const char *bare_screen(Explorer *explorer, int columns, int rows)
{
    static char *text;
    Grid grid = {0};
    assert_true(grid_resize(&grid, columns, rows));
    explorer_draw(explorer, &grid);
    free(text);
    text = grid_string(&grid);
    grid_free(&grid);
    return text;
}

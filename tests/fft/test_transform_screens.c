/* The multiple-scattering slider and the real-space view, in a terminal. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/screen.h"

static void the_slider_moves_the_curve_and_builds_nothing(void **state)
{
    (void)state;
    Screen *screen = screen_start(120, 36, "guinier rg=40 background=0");
    screen_wait(screen, "I(0)");
    screen_keys(screen, "T");
    screen_wait_row(screen, "multiple", "0.3");
    screen_keys(screen, "<Right><Right>");
    screen_wait_row(screen, "multiple", "0.32");
    screen_command(screen, "multiple 70%%");
    screen_command(screen, "cursor 0.001");
    screen_settle(screen);
    /* At q = 0 the orders of a Gaussian add up to the sum of lambda^(k-1)/(k k!). */
    assert_close(screen_number(screen, " I "), 1.401, 2e-3);
    assert_int_equal((int)screen_number(screen, "builds"), 1);

    screen_command(screen, "multiple 1");
    screen_wait(screen, "probability");
    screen_wait_row(screen, "multiple", "0.7");
    screen_keys(screen, "T");
    screen_settle(screen);
    assert_close(screen_number(screen, " I "), 1, 2e-3);
    screen_quit(screen);
}

static void orders_show_on_request_and_are_saved(void **state)
{
    (void)state;
    Screen *screen = screen_start(120, 36, "sphere --multiple 0.5 --pinhole 0.05");
    screen_keys(screen, "K");
    screen_wait(screen, "order 1: 69 %");
    screen_wait(screen, "order 2: 24 %");
    screen_command(screen, "save thick.sascope");
    screen_keys(screen, "KT");
    screen_wait_gone(screen, "order 1");
    screen_command(screen, "open thick.sascope");
    screen_wait(screen, "order 3: 5.6 %");
    screen_wait_row(screen, "multiple", "0.5");
    screen_quit(screen);
}

static void real_space_follows_the_size(void **state)
{
    (void)state;
    Screen *screen = screen_start(80, 24, "sphere radius=60");
    screen_keys(screen, "G");
    screen_wait(screen, "p(r) (");
    screen_wait(screen, "Dmax 120 Å");
    screen_wait(screen, "Rg 46.48 Å");
    screen_command(screen, "set radius 600");
    screen_wait(screen, "Dmax 1200 Å");
    screen_keys(screen, "GA");
    screen_wait(screen, "γ(r)");
    screen_wait(screen, "Dmax 120 nm");
    screen_settle(screen);
    assert_int_equal((int)screen_number(screen, "builds"), 1);

    screen_command(screen, "export gamma.csv");
    screen_settle(screen);
    char *table = screen_read_file("gamma.csv");
    assert_non_null(table);
    size_t rows = 0;
    for (char *line = strchr(table, '\n'); line && line[1]; line = strchr(line + 1, '\n'), rows++) {
        char *end;
        const double x = fmin(strtod(line + 1, &end) / 120, 1);
        assert_near(strtod(end + 1, NULL), 1 - 1.5 * x + 0.5 * x * x * x, 2e-3);
    }
    assert_true(rows > 100);
    free(table);
    screen_quit(screen);
}

static void real_space_says_when_there_is_no_end(void **state)
{
    (void)state;
    Screen *screen = screen_start(120, 36, "lamellar --pr");
    screen_wait(screen, "Pair distribution");
    screen_wait(screen, "not ended");
    screen_quit(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slider_moves_the_curve_and_builds_nothing),
        cmocka_unit_test(orders_show_on_request_and_are_saved),
        cmocka_unit_test(real_space_follows_the_size),
        cmocka_unit_test(real_space_says_when_there_is_no_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

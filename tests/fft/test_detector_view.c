/* The detector view, in a terminal. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/screen.h"

enum { COLUMNS = 120, ROWS = 36, TABLE_MAX = 1024 };

/* The first byte of the character in a cell. */
static const char *cell_text(Screen *screen, int x, int y)
{
    const char *at = screen_text(screen);
    for (; y > 0 && strchr(at, '\n'); y--)
        at = strchr(at, '\n') + 1;
    for (; x > 0 && *at && *at != '\n'; x--)
        while ((*++at & 0xc0) == 0x80)
            continue;
    return at;
}

static bool is_pixel(Screen *screen, int x, int y)
{
    return strncmp(cell_text(screen, x, y), "▀", strlen("▀")) == 0;
}

typedef struct {
    int x, y, width, height;
} Box;

static Box find_map(Screen *screen)
{
    Box map = {0};
    screen_settle(screen);
    assert_true(screen_find(screen, "▀", &map.x, &map.y));
    while (is_pixel(screen, map.x + map.width, map.y))
        map.width++;
    while (is_pixel(screen, map.x, map.y + map.height))
        map.height++;
    return map;
}

static int pixel_colour(Screen *screen, Box map, int x, int y)
{
    const ScreenCell cell = screen_cell(screen, map.x + x, map.y + y / 2);
    return y % 2 ? cell.back : cell.fore;
}

static double sphere_intensity(double q)
{
    const double x = 50 * q, form = 3 * (sin(x) - x * cos(x)) / (x * x * x);
    return 25e-4 * 4 * M_PI / 3 * 50 * 50 * 50 * form * form + 0.001;
}

/* Exports CSV, and reads its rows of `width` numbers. */
static size_t export_table(Screen *screen, const char *name, size_t width, double table[][3])
{
    screen_settle(screen);
    screen_command(screen, "export %s", name);
    screen_settle(screen);
    char *text = screen_read_file(name);
    assert_non_null(text);
    size_t count = 0;
    for (char *at = strchr(text, '\n'); at && at[1] && count < TABLE_MAX; at = strchr(at, '\n')) {
        for (size_t k = 0; k < width; k++)
            table[count][k] = strtod(at + 1, &at);
        count++;
    }
    free(text);
    return count;
}

static void rings_are_round_and_nothing_is_built(void **state)
{
    (void)state;
    Screen *screen = screen_start(80, 24, "sphere");
    screen_keys(screen, "0");
    screen_wait(screen, "qx (Å⁻¹)");
    screen_wait(screen, "qy (Å⁻¹)");
    const Box map = find_map(screen);
    assert_true(map.width >= 24);
    assert_int_equal(map.width, 2 * map.height);
    for (int y = 0; y < map.width; y++)
        for (int x = 0; x < map.width; x++)
            assert_int_equal(pixel_colour(screen, map, x, y), pixel_colour(screen, map, y, x));
    assert_int_not_equal(pixel_colour(screen, map, 0, 0),
                         pixel_colour(screen, map, map.height, map.height));
    screen_command(screen, "set sld_M0 3");
    screen_wait(screen, "Beam towards");
    screen_settle(screen);
    assert_int_equal((int)screen_number(screen, "builds"), 1);
    screen_quit(screen);
}

static void without_colour_it_is_shaded(void **state)
{
    (void)state;
    Screen *screen = screen_start(80, 24, "$NO_COLOR=1 sphere --detector 0.1");
    screen_wait(screen, "%%%%");
    assert_null(strstr(screen_text(screen), "▀"));
    screen_quit(screen);
}

static void the_colour_bar_holds_still(void **state)
{
    (void)state;
    Screen *screen = screen_start(COLUMNS, ROWS, "sphere radius=55 --detector 0.2");
    const Box map = find_map(screen);
    int x, y, later_x, later_y;
    assert_true(screen_find(screen, " 10² ", &x, &y));
    const int centre = pixel_colour(screen, map, map.height, map.height);
    screen_command(screen, "set scale 0.3");
    screen_settle(screen);
    assert_true(screen_find(screen, " 10² ", &later_x, &later_y));
    assert_int_equal(later_y, y);
    assert_int_not_equal(pixel_colour(screen, map, map.height, map.height), centre);
    screen_quit(screen);
}

static void the_cursor_reads_the_model(void **state)
{
    (void)state;
    Screen *screen = screen_start(COLUMNS, ROWS, "sphere --detector 0.1");
    const Box map = find_map(screen);
    screen_command(screen, "pixel 0.03 -0.04");
    screen_wait_row(screen, "|q| 0.05 ", "azimuth 307°");
    assert_close(screen_number(screen, "│ I "), sphere_intensity(0.05), 1e-3);
    screen_keys(screen, "..>");
    screen_settle(screen);
    assert_close(screen_number(screen, "  qx "), 0.03 + 0.4 / map.width, 1e-2);
    assert_close(screen_number(screen, "  qy "), -0.04 + 0.2 / map.width, 1e-2);
    screen_command(screen, "pixel 3 0");
    screen_wait(screen, "off the detector");
    screen_command(screen, "mouse on");
    screen_mouse(screen, 0, map.x, map.y, true);
    screen_mouse(screen, 0, map.x, map.y, false);
    screen_wait(screen, "qx -0.09");
    screen_keys(screen, "c");
    screen_wait(screen, "c cursor");
    screen_quit(screen);
}

static void cuts_are_curves(void **state)
{
    (void)state;
    static double table[TABLE_MAX][3];
    Screen *screen = screen_start(COLUMNS, ROWS, "sphere --detector 0.08");
    screen_keys(screen, "0.)");
    screen_wait(screen, "sector 5° ± 20°");
    const size_t count = export_table(screen, "sector.csv", 2, table);
    assert_true(count > 100);
    for (size_t i = 0; i < count; i++)
        assert_close(table[i][1], sphere_intensity(table[i][0]), 1e-3);

    /* A rod scatters across its axis. */
    screen_command(screen, "model cylinder");
    screen_command(screen, "set theta 90");
    screen_command(screen, "set phi 30");
    screen_command(screen, "cut annulus 0.05 4%%");
    screen_wait(screen, "annulus 0.05 Å⁻¹ ± 2 %");
    size_t brightest = 0;
    for (size_t i = 0, rows = export_table(screen, "annulus.csv", 2, table); i < rows / 2; i++)
        brightest = table[i][1] > table[brightest][1] ? i : brightest;
    assert_near(table[brightest][0], 120, 0.1);

    screen_command(screen, "save cut.sascope");
    screen_keys(screen, "0");
    screen_wait_gone(screen, "annulus");
    screen_command(screen, "open cut.sascope");
    screen_wait(screen, "annulus 0.05 Å⁻¹ ± 2 %");
    screen_command(screen, "cut sector 0 400");
    screen_wait(screen, "0 to 360 degrees");
    screen_quit(screen);
}

/* Where the sketch has its bold letter. */
static Box find_letter(Screen *screen, char letter)
{
    const Box map = find_map(screen);
    for (int y = 1; y < ROWS - 4; y++)
        for (int x = map.x - 7; x < COLUMNS; x++)
            if (*cell_text(screen, x, y) == letter && screen_cell(screen, x, y).bold)
                return (Box){.x = x, .y = y};
    fail_msg("no letter %c in\n%s", letter, screen_text(screen));
    return map;
}

static void the_sketch_turns_with_the_angles(void **state)
{
    (void)state;
    Screen *screen =
        screen_start(COLUMNS, ROWS, "parallelepiped theta=0 phi=0 psi=0 --detector 0.2");
    screen_wait(screen, "θ 0° φ 0°");
    const Box centre = find_letter(screen, 'c');
    const Box right = find_letter(screen, 'a'), top = find_letter(screen, 'b');
    assert_true(right.x > centre.x && right.y == centre.y);
    assert_true(top.x == centre.x && top.y < centre.y);

    screen_command(screen, "set theta 90");
    assert_int_equal(find_letter(screen, 'c').x, right.x);
    screen_command(screen, "set phi 90");
    assert_int_equal(find_letter(screen, 'c').y, top.y);
    assert_true(find_letter(screen, 'b').x < centre.x);
    screen_command(screen, "set psi 90");
    assert_true(find_letter(screen, 'a').x < centre.x);
    screen_quit(screen);
}

static void it_exports_pixels_and_pictures(void **state)
{
    (void)state;
    static double table[TABLE_MAX][3];
    Screen *screen = screen_start(COLUMNS, ROWS, "sphere --detector 0.05:8");
    assert_int_equal(export_table(screen, "map.csv", 3, table), 64);
    assert_close(table[0][0], -0.05, 1e-9);
    for (size_t i = 0; i < 64; i++)
        assert_close(table[i][2], sphere_intensity(hypot(table[i][0], table[i][1])), 1e-3);
    screen_command(screen, "export map.svg");
    screen_settle(screen);
    char *picture = screen_read_file("map.svg");
    assert_non_null(picture);
    assert_contains(picture, "qx (");
    free(picture);
    screen_quit(screen);
}

static void it_shows_multiple_scattering_order_by_order(void **state)
{
    (void)state;
    Screen *screen =
        screen_start(COLUMNS, ROWS, "guinier background=0 --detector 0.1 --multiple 0.5");
    screen_command(screen, "pixel 0 0");
    screen_keys(screen, "KK");
    screen_wait(screen, "Detector, order 2");
    screen_settle(screen);
    assert_close(screen_number(screen, "│ I "), M_LN2 / 4, 1e-3);
    screen_quit(screen);
}

static void it_fits_any_terminal(void **state)
{
    (void)state;
    static const int sizes[][2] = {{1, 1}, {40, 10}, {60, 14}, {200, 12}, {50, 60}, {250, 70}};
    Screen *screen = screen_start(80, 24, "cylinder --detector 0.2");
    screen_keys(screen, "0c");
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        screen_resize(screen, sizes[i][0], sizes[i][1]);
        screen_settle(screen);
    }
    screen_wait(screen, "sector 0°");
    screen_wait(screen, "θ 60° φ 60°");
    assert_true(find_map(screen).width >= 80);
    screen_quit(screen);
}

static void a_state_opens_with_its_cursor_past_the_edge(void **state)
{
    (void)state;
    screen_write_file("edge.sascope", "# sascope state 1\nmodel sphere\nview detector\n"
                                      "detector 0.1\npixel 0.25 0\ncut annulus 0.25\n");
    Screen *screen = screen_start(100, 30, "edge.sascope");
    screen_wait(screen, "qx 0.1 ");
    screen_command(screen, "pixel 0.25 0");
    screen_wait(screen, "off the detector");
    screen_quit(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_state_opens_with_its_cursor_past_the_edge),
        cmocka_unit_test(rings_are_round_and_nothing_is_built),
        cmocka_unit_test(without_colour_it_is_shaded),
        cmocka_unit_test(the_colour_bar_holds_still),
        cmocka_unit_test(the_cursor_reads_the_model),
        cmocka_unit_test(cuts_are_curves),
        cmocka_unit_test(the_sketch_turns_with_the_angles),
        cmocka_unit_test(it_exports_pixels_and_pictures),
        cmocka_unit_test(it_shows_multiple_scattering_order_by_order),
        cmocka_unit_test(it_fits_any_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Text, the grid and themes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compute/base/files.h"
#include "tests/support/check.h"
#include "tui/plot/theme.h"

static void assert_clean(const char *text, bool ascii, const char *want)
{
    char *clean = glyphs_clean(text, ascii);
    assert_string_equal(clean, want);
    free(clean);
}

static void assert_grid(const Grid *grid, const char *want)
{
    char *text = grid_string(grid);
    assert_string_equal(text, want);
    free(text);
}

static void controls_and_bad_bytes_are_replaced(void **state)
{
    (void)state;
    assert_clean("a\033[2Jb\a\x7f", false, "a\ufffd[2Jb\ufffd\ufffd");
    assert_clean("\xc2\x9b"
                 "31m",
                 false, "\ufffd31m"); /* the one-character CSI */
    assert_clean("\xff|\xe2\x82|\xc0\xaf", true, "?|??|??");
    assert_clean("a\u200bb\tc\nd", false, "ab c d");
}

static void messages_keep_their_lines(void **state)
{
    (void)state;
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    glyphs_print(out, "5 Å\n\033]0;x\a\n", true);
    fclose(out);
    assert_string_equal(text, "5 A\n?]0;x?\n");
    free(text);
}

static void ascii_spells_symbols_out(void **state)
{
    (void)state;
    assert_clean("q (Å⁻¹), I (cm⁻¹), 10⁻⁶ Å⁻², χ²/N ±5° ←→ 日", true,
                 "q (1/A), I (1/cm), 1e-6 A^-2, chi^2/N +-5deg <> ?");
    assert_int_equal(glyphs_width("χ²", true), 5);
    assert_int_equal(glyphs_width("χ²日", false), 4);
}

static void numbers_and_units_read_well(void **state)
{
    (void)state;
    const struct {
        double value;
        const char *text;
    } numbers[] = {{46.4758, "46.48"}, {0.001, "0.001"},   {7.3142e-6, "7.314e-6"},
                   {20000, "20000"},   {904779, "904800"}, {9.048e6, "9.048e6"},
                   {-0.0, "0"},        {INFINITY, "∞"},    {NAN, "–"}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_string_equal(pretty_number(numbers[i].value, 4).text, numbers[i].text);
    const char *const units[][2] = {{"Ang", "Å"},
                                    {"1/cm", "cm⁻¹"},
                                    {"1e-6/Ang^2", "10⁻⁶ Å⁻²"},
                                    {"Ang^3", "Å³"},
                                    {"g/cm^3", "g/cm³"},
                                    {"degrees", "°"},
                                    {"None", ""},
                                    {"", ""}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        assert_string_equal(pretty_unit(units[i][0]).text, units[i][1]);
}

static void text_is_cut_and_wrapped(void **state)
{
    (void)state;
    Grid grid = {0};
    grid_resize(&grid, 10, 7);
    const Rect inside = grid_box(&grid, grid_rect(&grid), STYLE(TONE_FRAME), "a long title");
    assert_int_equal(grid_wrap(&grid, inside, 0, STYLE(TONE_TEXT), "one two three\n\nunbreakable"),
                     5);
    assert_grid(&grid, "┌ a lon… ┐\n"
                       "│one two │\n"
                       "│three   │\n"
                       "│        │\n"
                       "│unbreaka│\n"
                       "│ble     │\n"
                       "└────────┘\n");
    grid_free(&grid);
}

static void a_wide_character_is_whole_or_gone(void **state)
{
    (void)state;
    Grid grid = {0};
    grid_resize(&grid, 6, 2);
    grid_text(&grid, 0, 0, 6, STYLE(TONE_TEXT), "日本語");
    grid_put(&grid, 1, 0, 'a', STYLE(TONE_TEXT));
    grid_put(&grid, 4, 0, 'b', STYLE(TONE_TEXT));
    grid_text(&grid, -1, 1, 20, STYLE(TONE_TEXT), "日本語字");
    assert_grid(&grid, " a本b\n 本語\n");
    grid_free(&grid);
}

static void any_bytes_give_printable_cells(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        static const char *const pieces[] = {"日", "Å⁻¹", "χ²", " ", "\n", "\u0301", "word"};
        char text[64] = "";
        for (size_t used = 0; used < 40; used = strlen(text)) {
            const char byte[] = {(char)(1 + rand_r(&seed) % 255), 0};
            snprintf(text + used, sizeof text - used, "%s",
                     rand_r(&seed) % 2 ? byte : pieces[rand_r(&seed) % 7]);
        }
        Grid grid = {.ascii = round % 2};
        grid_resize(&grid, 1 + round % 9, 4);
        grid_wrap(&grid, (Rect){0, 0, round % 11, 4}, 0, STYLE(TONE_TEXT), text);
        for (int i = 0; i < 4 * grid.width; i++) {
            const wchar_t glyph = grid.cells[i].glyph;
            assert_true(glyph ? glyphs_narrow(glyph, grid.ascii) == glyph ||
                                    grid.cells[i + 1].glyph == 0
                              : !grid.ascii && i % grid.width > 0);
        }
        grid_free(&grid);
    }
}

static void built_in_themes_tell_curves_and_the_selection_apart(void **state)
{
    (void)state;
    char names[THEMES_MAX][USER_NAME_SIZE];
    const size_t count = theme_names(names);
    assert_true(count >= 5);
    for (size_t i = 0; i < count; i++) {
        Theme theme;
        Error error;
        assert_done(theme_load(&theme, names[i], &error), &error);
        for (int depth = 2; depth <= 256; depth *= 2) {
            const int colours = theme_colours(&theme, depth);
            const Ink selected = theme_ink(&theme, STYLE(TONE_SELECTED), colours);
            assert_true(selected.attributes & STYLE_REVERSE ||
                        selected.back != theme_ink(&theme, STYLE(TONE_TEXT), colours).back);
            for (Tone a = TONE_TEXT; a < TONE_COUNT; a++) {
                const Ink ink = theme_ink(&theme, STYLE(a), colours);
                assert_true(ink.fore < colours && (ink.fore < 0 || ink.fore != ink.back));
                for (Tone b = TONE_CURVE; b < a && a < TONE_DATA_1 && colours >= 16; b++)
                    assert_int_not_equal(ink.fore, theme_ink(&theme, STYLE(b), colours).fore);
            }
        }
    }
}

static void rgb_finds_the_nearest_colour(void **state)
{
    (void)state;
    const Theme theme = theme_default();
    const struct {
        unsigned rgb;
        int colours, number;
    } cases[] = {{0x5fd7ff, 256, 81},  {0x000000, 256, 16},          {0xffffff, 256, 231},
                 {0x808080, 256, 244}, {0x643000, 256, 58},          {0xf01010, 16, 9},
                 {0xf01010, 8, 1},     {0x123456, 1 << 24, 0x123456}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(
            theme_ink(&theme, (Style){.fore = COLOUR_RGB(cases[i].rgb)}, cases[i].colours).fore,
            cases[i].number);
    setenv("NO_COLOR", "1", 1);
    assert_int_equal(theme_colours(&theme, 256), 0);
    setenv("NO_COLOR", "", 1);
    assert_int_equal(theme_colours(&theme, 256), 256);
}

static bool load_text(Theme *theme, const char *text, Error *error)
{
    char path[] = "/tmp/sascope-theme-XXXXXX";
    fclose(fdopen(mkstemp(path), "w"));
    assert_done(file_write(path, text, strlen(text), error), error);
    const bool done = theme_load(theme, path, error);
    remove(path);
    return done;
}

static void a_users_theme_is_read_as_it_is_typed(void **state)
{
    (void)state;
    Theme theme;
    Error error;
    assert_done(load_text(&theme,
                          "\xef\xbb\xbf[Theme]\r\nbase = light\r\n\r\n[Colors]\r\n  Curve = "
                          "#FF0000, Bold ; live\r  axis = green\r\n",
                          &error),
                &error);
    const Ink curve = theme_ink(&theme, STYLE(TONE_CURVE), 256);
    assert_int_equal(curve.fore, 196);
    assert_int_equal(curve.back, 231);
    assert_int_equal(curve.attributes, STYLE_BOLD);
    assert_int_equal(theme_ink(&theme, STYLE(TONE_AXIS), 256).fore, 2);
}

static void a_bad_theme_names_the_cause_and_changes_nothing(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"[colours]\ncurve = red\ncruve = red\n",
                                     "line 3: unknown role 'cruve'; did you mean curve?"},
                                    {"[colours]\ncurve = #12\n", "#rrggbb"},
                                    {"[colours]\ncurve = cyna\n", "did you mean cyan?"},
                                    {"[colours]\ncurve = red on\n", "#rrggbb"},
                                    {"curve = red\n", "under [theme], [colours] or [plain]"},
                                    {"[theme]\nversion = 2\n", "version 1"},
                                    {"[theme]\nbase = nord\n", "not a built-in theme"},
                                    {"[theme]\nnonsense\n", "line 2"}};
    Theme theme = theme_default();
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(load_text(&theme, cases[i][0], &error));
        assert_contains(error.text, cases[i][1]);
    }
    assert_false(theme_load(&theme, "lihgt", &error));
    assert_contains(error.text, "did you mean light?");
    assert_int_equal(theme_ink(&theme, STYLE(TONE_CURVE), 256).fore, 81);
}

int main(void)
{
    unsetenv("NO_COLOR");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_and_bad_bytes_are_replaced),
        cmocka_unit_test(messages_keep_their_lines),
        cmocka_unit_test(ascii_spells_symbols_out),
        cmocka_unit_test(numbers_and_units_read_well),
        cmocka_unit_test(text_is_cut_and_wrapped),
        cmocka_unit_test(a_wide_character_is_whole_or_gone),
        cmocka_unit_test(any_bytes_give_printable_cells),
        cmocka_unit_test(built_in_themes_tell_curves_and_the_selection_apart),
        cmocka_unit_test(rgb_finds_the_nearest_colour),
        cmocka_unit_test(a_users_theme_is_read_as_it_is_typed),
        cmocka_unit_test(a_bad_theme_names_the_cause_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

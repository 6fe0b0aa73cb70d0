/* Plays every built-in lesson on a small screen, and checks the numbers that it states. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/process.h"
#include "tests/support/screen.h"
#include "tui/lessons/lesson.h"

/* Whether any number in the text rounds to the one stated. */
static bool shows(const char *text, const char *stated)
{
    const double want = strtod(stated, NULL);
    const size_t digits = strcspn(stated, "e}"), whole = strcspn(stated, ".e}");
    const double exponent = stated[digits] == 'e' ? strtod(stated + digits + 1, NULL) : 0;
    const double unit = pow(10, exponent - (double)(digits > whole ? digits - whole - 1 : 0));
    for (char *end; *text; text++) {
        if (!isdigit((unsigned char)text[text[0] == '-']))
            continue;
        if (fabs(strtod(text, &end) - want) <= 0.5001 * unit)
            return true;
        text = end - 1;
    }
    return false;
}

/* Gives how many numbers it checked. */
static size_t check_step(Screen *screen, const Lesson *lesson, size_t step)
{
    char place[64];
    snprintf(place, sizeof place, " %zu/%zu ", step + 1, lesson->step_count);
    screen_wait(screen, place);
    screen_settle(screen);
    const char *text = screen_text(screen), *panes = strstr(text, "┌");
    char *narration = lesson_narration(lesson, step, true);
    const char *last_word = strrchr(narration, ' ') + 1;
    const char *found = strchr(last_word, '{') ? text : strstr(text, last_word);
    if (!panes || !found || found > panes || strstr(panes, "\n ! "))
        fail_msg("step %zu is cut short, or raises a warning:\n%s", step + 1, text);
    size_t count = 0;
    for (const char *stated = narration; panes && (stated = strchr(stated, '{')); count++)
        if (!shows(panes, ++stated))
            fail_msg("step %zu states %.12s\n%s", step + 1, stated, text);
    free(narration);
    return count;
}

static void every_lesson_shows_what_it_says(void **state)
{
    (void)state;
    char names[LESSONS_MAX][USER_NAME_SIZE];
    const size_t count = lesson_names(names);
    assert_true(count >= 8);
    Screen *screen = screen_start(80, 24, "sphere");
    for (size_t i = 0; i < count; i++) {
        Error error;
        Lesson *lesson = lesson_open(names[i], &error);
        assert_done(lesson, &error);
        screen_command(screen, "lesson %s", names[i]);
        screen_wait(screen, lesson->title);
        size_t numbers = 0;
        for (size_t step = 0; step < lesson->step_count; step++) {
            numbers += check_step(screen, lesson, step);
            screen_keys(screen, "n");
        }
        screen_wait(screen, "That was the last step");
        assert_true(numbers >= 2);
        lesson_free(lesson);
    }
    screen_quit(screen);
}

static void sliders_stay_live_and_stepping_puts_them_back(void **state)
{
    (void)state;
    Screen *screen = screen_start(80, 24, "lesson size");
    screen_wait(screen, "I(0) 22.6195");
    screen_keys(screen, "<Right>");
    screen_wait_row(screen, "radius", "61");
    screen_keys(screen, "nn");
    screen_wait_row(screen, "radius", "120");
    screen_keys(screen, "N");
    screen_wait(screen, "The first zero");
    screen_wait(screen, "I(0) 22.6195");
    screen_keys(screen, "H");
    screen_wait_gone(screen, "sld_solvent");
    screen_keys(screen, "<Right>");
    screen_wait_row(screen, "radius", "61");
    screen_quit(screen);
}

static void ending_a_lesson_brings_back_the_users_work(void **state)
{
    (void)state;
    Screen *screen = screen_start(80, 24, "cylinder length=777");
    screen_keys(screen, "Lcontr<Enter>");
    screen_wait(screen, "A particle in light water");
    screen_keys(screen, "L<Enter>");
    screen_wait_row(screen, "length", "777");
    screen_wait_gone(screen, "light water");
    screen_quit(screen);
}

static void a_recorded_lesson_plays_back(void **state)
{
    (void)state;
    Screen *screen = screen_start(80, 24, "sphere radius=33");
    screen_command(screen, "record talk");
    screen_keys(screen, "BSmall: it's \"small\".<Enter>");
    screen_wait(screen, "Step 1 is in talk.lesson");
    screen_command(screen, "model cylinder");
    screen_command(screen, "view kratky");
    screen_command(screen, "narrate #2 is a rod");
    screen_wait(screen, "Step 2 is in");
    screen_quit(screen);

    screen = screen_start(80, 24, "lesson talk.lesson");
    screen_wait(screen, "it's \"small\".");
    screen_wait_row(screen, "radius", "33");
    screen_keys(screen, "n");
    screen_wait(screen, "#2 is a rod");
    screen_wait_row(screen, "cylinder", "Kratky");
    screen_quit(screen);
}

static void a_lesson_cannot_write_files_or_compile_them(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {":save stolen", "may not run 'save'"},
        {":export stolen.csv", "may not run 'export'"},
        {":record stolen", "may not run 'record'"},
        {":model ./own.c", "own.c"},
        {":pin own.c", "own.c"},
    };
    screen_write_file("own.c", "/*\n[model]\nkind = intensity\n*/\n"
                               "INLINE real intensity(real q) { return q; }\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "# sascope lesson 1\n== One\nFine.\n== Two\n%s\n", cases[i][0]);
        screen_write_file("bad.lesson", text);
        Screen *screen = screen_start(120, 24, "lesson bad.lesson");
        screen_keys(screen, "n");
        screen_wait_row(screen, "step 2: line 5", cases[i][1]);
        screen_wait(screen, "Fine.");
        screen_quit(screen);
    }
    assert_null(screen_read_file("stolen.sascope"));
    assert_null(screen_read_file("stolen.csv"));
}

static void lessons_are_read_however_they_were_saved(void **state)
{
    (void)state;
    Error error;
    Lesson *lesson =
        lesson_parse("\xef\xbb\xbf\r\n# Sascope Lesson 1\r\n=Title\r\n:model sphere\r\n"
                     "  == One \r\nTwo\r\n  lines {3}.\r\n\r\nMore.\r\n==\r: Fresh\r:pin",
                     &error);
    assert_done(lesson, &error);
    char *narration = lesson_narration(lesson, 0, false), *commands = lesson_commands(lesson, 1);
    assert_string_equal(lesson->title, "Title");
    assert_string_equal(lesson->steps[0].heading, "One");
    assert_string_equal(narration, "Two lines 3.\nMore.");
    assert_string_equal(commands + strspn(commands, "\n"), "pin\n");
    free(narration);
    free(commands);
    lesson_free(lesson);

    static const char *const wrong[][2] = {
        {"== One\n", "not a lesson"},
        {"# sascope lesson 2\n== One\n", "version 2"},
        {"# sascope lesson 1\nHello\n", "line 2: narration belongs to a step"},
        {"# sascope lesson 1\n", "there is no step"},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_null(lesson_parse(wrong[i][0], &error));
        assert_contains(error.text, wrong[i][1]);
    }
}

static void the_list_has_the_users_lessons_too(void **state)
{
    (void)state;
    screen_write_file("data/sascope/lessons/mine.lesson",
                      "# sascope lesson 1\n= My \033[2Jown\n==\n");
    const Outcome *outcome = process_run("lesson $XDG_DATA_HOME=%s/data", screen_folder());
    assert_status(outcome, 0);
    assert_contains(outcome->out, "Size and the Guinier law");
    assert_contains(outcome->out, "own (1 step");
    assert_null(strchr(outcome->out, '\033'));
    assert_contains(process_run("lesson contrst")->err, "did you mean contrast?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lesson_shows_what_it_says),
        cmocka_unit_test(sliders_stay_live_and_stepping_puts_them_back),
        cmocka_unit_test(ending_a_lesson_brings_back_the_users_work),
        cmocka_unit_test(a_recorded_lesson_plays_back),
        cmocka_unit_test(a_lesson_cannot_write_files_or_compile_them),
        cmocka_unit_test(lessons_are_read_however_they_were_saved),
        cmocka_unit_test(the_list_has_the_users_lessons_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

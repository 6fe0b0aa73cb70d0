#include "tui/explorer/terminal.h"

#include <curses.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <termios.h>
#include <unistd.h>

#include "compute/base/clock.h"
#include "tui/explorer/input.h"
#include "tui/explorer/rescue.h"

enum { COLUMNS_MAX = 1000, ROWS_MAX = 500, FRAMES_IN_FLIGHT = 2 };

/* After this long, an answer counts as lost. */
static const double ANSWER_SECONDS = 2;

static const char MOUSE_ON[] = "\033[?1000h\033[?1002h\033[?1006h";
static const char MOUSE_OFF[] = "\033[?1006l\033[?1002l\033[?1000l";
static const char PASTE_ON[] = "\033[?2004h", PASTE_OFF[] = "\033[?2004l";

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

static struct {
    SCREEN *screen;
    FILE *out;
    int saved_error, held; /* the real stderr, and the file that stands in for it */
    bool ansi, mouse, default_colours;
    /* Each frame ends in a status question. Its answer shows that the frame has arrived, which the
     * kernel's buffers cannot: sshd empties them at once. */
    int unanswered;
    bool answers;
    double asked_at;
    /* For a crash, when curses cannot be called. */
    struct termios modes;
    char farewell[256];
    struct sigaction before[COUNT_OF(crashes)];
} terminal;

static void emit(const char *sequence)
{
    if (!terminal.ansi)
        return;
    fputs(sequence, terminal.out);
    fflush(terminal.out);
}

static void crashed(int number)
{
    dup2(terminal.saved_error, STDERR_FILENO);
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    char bytes[1024];
    ssize_t size = write(terminal_output(), terminal.farewell, strlen(terminal.farewell));
    lseek(terminal.held, 0, SEEK_SET);
    while (size >= 0 && (size = read(terminal.held, bytes, sizeof bytes)) > 0)
        size = write(STDERR_FILENO, bytes, (size_t)size);
    rescue_write();
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &terminal.before[i], NULL);
    raise(number);
}

static const char *capability(const char *name)
{
    const char *text = tigetstr(name);
    return text ? text : "";
}

static void guard_against_crashes(void)
{
    snprintf(terminal.farewell, sizeof terminal.farewell, "%s%s%s%s%s%s",
             terminal.ansi ? MOUSE_OFF : "", terminal.ansi ? PASTE_OFF : "",
             terminal.ansi ? "\033[m" : "", capability("rmkx"), capability("cnorm"),
             capability("rmcup"));
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = crashed}, &terminal.before[i]);
}

static void hold_output(bool hold)
{
    fflush(stdout);
    dup2(hold ? terminal.held : terminal_output(), STDOUT_FILENO);
    dup2(hold ? terminal.held : terminal.saved_error, STDERR_FILENO);
}

static bool start_curses(Error *error)
{
    const char *name = getenv("TERM");
    unsetenv("LINES"); /* curses would prefer these to the window's size */
    unsetenv("COLUMNS");
    terminal.screen = name && *name ? newterm(name, terminal.out, stdin) : NULL;
    if (terminal.screen && *capability("cup"))
        return true;
    if (terminal.screen) {
        endwin();
        delscreen(terminal.screen);
    }
    return FAIL(error, ERROR_INPUT,
                "the terminal type '%s' %s; set TERM (to xterm-256color, say), or use sascope plot",
                name ? name : "", terminal.screen ? "cannot move its cursor" : "is unknown");
}

bool terminal_open(Error *error)
{
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.modes) != 0)
        return FAIL(error, ERROR_INPUT,
                    "the explorer needs a terminal; sascope eval and sascope plot do not");
    terminal.out = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
    if (!terminal.out)
        return FAIL_MEMORY(error);
    if (!start_curses(error)) {
        fclose(terminal.out);
        return false;
    }
    terminal.saved_error = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    terminal.held = memfd_create("sascope-output", MFD_CLOEXEC);
    terminal.ansi = strncmp(capability("cup"), "\033[", 2) == 0;
    hold_output(true);
    guard_against_crashes();
    if (has_colors() && start_color() == OK)
        terminal.default_colours = use_default_colors() == OK;
    input_prepare();
    emit(PASTE_ON);
    return true;
}

int terminal_output(void)
{
    return fileno(terminal.out);
}

/* An answer that came later would be typed at the user's shell. */
static void collect_answers(void)
{
    const double deadline = clock_seconds() + (terminal.answers ? 1 : 0.1);
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (terminal.unanswered > 0 && clock_seconds() < deadline && poll(&input, 1, 20) >= 0 &&
           !(input.revents & (POLLHUP | POLLERR)))
        for (Event event; terminal.unanswered > 0 && terminal_read(&event) != INPUT_NONE;)
            continue;
}

void terminal_leave(void)
{
    if (terminal.mouse)
        emit(MOUSE_OFF);
    emit(PASTE_OFF);
    collect_answers();
    endwin();
    emit(capability("cnorm")); /* leaving the second screen can bring back a hidden cursor */
    hold_output(false);
}

void terminal_return(void)
{
    hold_output(true);
    refresh();
    emit(PASTE_ON);
    if (terminal.mouse)
        emit(MOUSE_ON);
}

void terminal_close(void)
{
    terminal_leave();
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &terminal.before[i], NULL);
    delscreen(terminal.screen);
    fclose(terminal.out);
    close(terminal.saved_error);
    close(terminal.held);
}

static int colour_count(void)
{
    return has_colors() ? COLORS : 0;
}

void terminal_fit(Grid *grid, const Theme *theme)
{
    struct winsize size;
    if (ioctl(terminal_output(), TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col) {
        const int rows = size.ws_row < ROWS_MAX ? size.ws_row : ROWS_MAX;
        const int columns = size.ws_col < COLUMNS_MAX ? size.ws_col : COLUMNS_MAX;
        if (is_term_resized(rows, columns) && resize_term(rows, columns) == OK)
            terminal_repaint();
    }
    if (grid->width != COLS || grid->height != LINES)
        grid_resize(grid, COLS, LINES);
    grid->shades = !theme_shows_rgb(theme, colour_count());
}

bool terminal_ready(double *retry, bool *wants_room)
{
    if (terminal.answers && terminal.unanswered >= FRAMES_IN_FLIGHT) {
        if (clock_seconds() < terminal.asked_at + ANSWER_SECONDS) {
            *retry = terminal.asked_at + ANSWER_SECONDS;
            return false;
        }
        terminal.answers = false; /* until it does again */
    }
    *wants_room = poll(&(struct pollfd){.fd = terminal_output(), .events = POLLOUT}, 1, 0) == 0;
    return !*wants_room;
}

typedef struct {
    Style style;
    attr_t attributes;
    int pair;
} Pen;

static Pen pen_for(const Theme *theme, Style style, int colours)
{
    const Ink ink = theme_ink(theme, style, colours);
    Pen pen = {.style = style,
               .attributes = (ink.attributes & STYLE_BOLD ? A_BOLD : 0) |
                             (ink.attributes & STYLE_DIM ? A_DIM : 0) |
                             (ink.attributes & STYLE_REVERSE ? A_REVERSE : 0) |
                             (ink.attributes & STYLE_UNDERLINE ? A_UNDERLINE : 0)};
    if (ink.fore >= 0 || ink.back >= 0)
        pen.pair = alloc_pair(ink.fore < 0 && !terminal.default_colours ? COLOR_WHITE : ink.fore,
                              ink.back < 0 && !terminal.default_colours ? COLOR_BLACK : ink.back);
    pen.pair = pen.pair < 0 ? 0 : pen.pair;
    return pen;
}

static bool same_style(Style a, Style b)
{
    return a.tone == b.tone && a.attributes == b.attributes && a.fore == b.fore && a.back == b.back;
}

void terminal_show(const Grid *grid, const Theme *theme, Caret caret)
{
    static cchar_t line[COLUMNS_MAX];
    const int colours = theme_colours(theme, colour_count());
    Pen pen = pen_for(theme, STYLE(TONE_TEXT), colours);
    for (int y = 0; y < grid->height; y++) {
        int count = 0;
        for (int x = 0; x < grid->width && x < COLUMNS_MAX; x++) {
            const Cell *cell = grid_at(grid, x, y);
            if (!same_style(cell->style, pen.style))
                pen = pen_for(theme, cell->style, colours);
            if (cell->glyph)
                setcchar(&line[count++], (const wchar_t[]){cell->glyph, 0}, pen.attributes, 0,
                         &pen.pair);
        }
        mvadd_wchnstr(y, 0, line, count);
    }
    leaveok(stdscr, !caret.shown);
    if (!caret.shown)
        curs_set(0);
    move(caret.y, caret.x);
    refresh();
    if (caret.shown)
        curs_set(1);
    /* A terminal that does not answer is asked only once. */
    if (terminal.ansi && (terminal.answers || terminal.unanswered == 0)) {
        emit("\033[5n");
        terminal.unanswered++;
        terminal.asked_at = clock_seconds();
    }
}

void terminal_repaint(void)
{
    clearok(curscr, TRUE);
}

void terminal_use_mouse(bool wanted)
{
    if (wanted != terminal.mouse)
        emit(wanted ? MOUSE_ON : MOUSE_OFF);
    terminal.mouse = wanted;
}

void terminal_copy(const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!terminal.ansi)
        return;
    fputs("\033]52;c;", terminal.out);
    const size_t size = strlen(text);
    for (size_t at = 0; at < size; at += 3) {
        unsigned long group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? (unsigned char)text[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', terminal.out);
    }
    emit("\a");
}

Input terminal_read(Event *event)
{
    for (;;)
        switch (input_read(event)) {
        case READ_NOTHING:
            return INPUT_NONE;
        case READ_EVENT:
            return INPUT_EVENT;
        case READ_STATUS_QUESTION:
            return INPUT_QUESTION;
        case READ_STATUS_ANSWER:
            terminal.answers = true;
            terminal.unanswered -= terminal.unanswered > 0;
            break;
        case READ_IGNORED:
            break;
        }
}

void terminal_answer(void)
{
    emit("\033[0n");
}

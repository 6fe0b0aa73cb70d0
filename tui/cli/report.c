#include "tui/cli/report.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "compute/base/files.h"
#include "compute/base/writing.h"
#include "tui/plot/glyphs.h"

bool report_ascii(const Options *options)
{
    return options->ascii || glyphs_need_ascii();
}

static void say(const Options *options, const char *lead, const char *text)
{
    fputs(lead, stderr);
    glyphs_print(stderr, text, report_ascii(options));
    fputc('\n', stderr);
}

void report_warning(const Options *options, const char *format, ...)
{
    if (options->given[OPTION_QUIET])
        return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    say(options, "sascope: warning: ", text);
}

void report_notes(const Options *options, const Notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        report_warning(options, "%s", notes->text[i]);
}

int report_error(const Options *options, const Error *error)
{
    say(options, "sascope: ", error->text);
    return error->kind == ERROR_USAGE ? EXIT_USAGE : EXIT_FAILED;
}

void report_comment(FILE *out, const char *key, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *clean = glyphs_clean(text, true);
    fprintf(out, "# %s: %s\n", key, clean ? clean : "");
    free(clean);
}

void report_engine(FILE *out, const char *key, const Report *report)
{
    report_comment(out, key, "%s/%s on %s", backend_name(report->backend),
                   dtype_names[report->dtype], report->device);
}

int report_width(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col >= 40 ? size.ws_col : 80;
}

bool report_to_file(const char *path, Writer *writer, const void *context, Error *error)
{
    Writing writing;
    if (!writing_open(&writing, error))
        return false;
    char *bytes = writing_close(&writing, writer(context, writing.out, error), error);
    const bool done = bytes && file_write(path, bytes, writing.size, error);
    free(bytes);
    return done;
}

#include "tui/lessons/lesson.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "compute/base/embedded.h"
#include "compute/base/files.h"
#include "compute/base/text.h"
#include "compute/base/writing.h"
#include "tui/plot/glyphs.h"

/* Built-in files are "tui/lessons/NN-NAME.lesson", where the number gives their order. */
static const char BUILT_IN[] = "tui/lessons/NN-";

static bool split_lines(Lesson *lesson, const char *text, Error *error)
{
    size_t most = 1;
    for (const char *c = text; *c; c++)
        most += *c == '\n' || *c == '\r';
    lesson->text = strdup(text);
    lesson->lines = calloc(most, sizeof *lesson->lines);
    if (!lesson->text || !lesson->lines)
        return FAIL_MEMORY(error);
    for (char *line = lesson->text, *next; *line; line = next) {
        char *end = line + strcspn(line, "\r\n");
        next = (char *)text_next_line(end);
        *end = '\0';
        lesson->lines[lesson->line_count++] = text_trim(line);
    }
    return true;
}

static bool is_fresh(const char *line)
{
    return line[0] == ':' && strcasecmp(line + 1 + strspn(line + 1, " \t"), "fresh") == 0;
}

static bool find_steps(Lesson *lesson, Error *error)
{
    size_t fresh = 0;
    for (size_t i = 0; i < lesson->line_count; i++) {
        const char *line = lesson->lines[i], *words = line + strspn(line, "= \t");
        if (text_starts(line, "==")) {
            if (lesson->step_count == LESSON_STEPS_MAX)
                return FAIL(error, ERROR_INPUT, "line %zu: a lesson may have at most %d steps",
                            i + 1, LESSON_STEPS_MAX);
            lesson->steps[lesson->step_count++] =
                (LessonStep){.heading = words, .first_line = i + 1};
        } else if (!lesson->step_count && line[0] == '=') {
            lesson->title = words;
        } else if (!lesson->step_count && line[0] && !strchr(":#", line[0])) {
            return FAIL(error, ERROR_INPUT,
                        "line %zu: narration belongs to a step, which starts with \"== Heading\"",
                        i + 1);
        }
        fresh = is_fresh(line) ? i : fresh;
        if (lesson->step_count) {
            lesson->steps[lesson->step_count - 1].end_line = i + 1;
            lesson->steps[lesson->step_count - 1].replay_from = fresh;
        }
    }
    return lesson->step_count ||
           FAIL(error, ERROR_INPUT, "there is no step; one starts with \"== Heading\"");
}

Lesson *lesson_parse(const char *text, Error *error)
{
    Lesson *lesson = calloc(1, sizeof *lesson);
    if (!lesson)
        return FAIL_MEMORY_NULL(error);
    lesson->title = "Lesson";
    text = text_skip_mark(text);
    if (text_check_version(text, LESSON_HEADER, LESSON_VERSION, "lesson", error) &&
        split_lines(lesson, text, error) && find_steps(lesson, error))
        return lesson;
    lesson_free(lesson);
    return NULL;
}

void lesson_free(Lesson *lesson)
{
    if (!lesson)
        return;
    free(lesson->lines);
    free(lesson->text);
    free(lesson);
}

static Lesson *read_lesson(const char *path, Error *error)
{
    char *text = file_read_text(path, LESSON_BYTES_MAX, error);
    Lesson *lesson = text ? lesson_parse(text, error) : NULL;
    if (text && !lesson)
        error_prefix(error, "%s: ", path);
    free(text);
    return lesson;
}

static void name_of(const char *file, char name[USER_NAME_SIZE])
{
    snprintf(name, USER_NAME_SIZE, "%.*s", (int)(strlen(file) - strlen(LESSON_SUFFIX)), file);
}

Lesson *lesson_open(const char *name, Error *error)
{
    if (strchr(name, '/') || text_ends(name, LESSON_SUFFIX))
        return read_lesson(name, error);
    char file[PATH_MAX], path[PATH_MAX], names[LESSONS_MAX][USER_NAME_SIZE];
    snprintf(file, sizeof file, "lessons/%s" LESSON_SUFFIX, name);
    if (user_path(FOLDER_DATA, file, path) && access(path, F_OK) == 0)
        return read_lesson(path, error);
    for (const Embedded *each = embedded_files; each->path; each++)
        if (text_ends(each->path, LESSON_SUFFIX) &&
            strcmp(each->path + strlen(BUILT_IN), file + strlen("lessons/")) == 0)
            return lesson_parse(each->text, error);
    Nearest nearest = {.word = name};
    for (size_t i = 0, count = lesson_names(names); i < count; i++)
        nearest_offer(&nearest, names[i]);
    nearest_fail(&nearest, "lesson", "`sascope lesson` lists them", error);
    return NULL;
}

size_t lesson_names(char names[LESSONS_MAX][USER_NAME_SIZE])
{
    size_t count = 0;
    for (const Embedded *each = embedded_files; each->path; each++)
        if (text_ends(each->path, LESSON_SUFFIX))
            name_of(each->path + strlen(BUILT_IN), names[count++]);
    return user_names(FOLDER_DATA, "lessons", LESSON_SUFFIX, names, count, LESSONS_MAX);
}

char *lesson_commands(const Lesson *lesson, size_t step)
{
    Writing writing;
    if (!writing_open(&writing, NULL))
        return NULL;
    FILE *out = writing.out;
    for (size_t i = 0; i < lesson->steps[step].end_line; i++) {
        const char *line = lesson->lines[i];
        const bool runs = i >= lesson->steps[step].replay_from && line[0] == ':' && !is_fresh(line);
        fprintf(out, "%s\n", runs ? line + 1 : "");
    }
    return writing_close(&writing, true, NULL);
}

char *lesson_narration(const Lesson *lesson, size_t step, bool braces)
{
    Writing writing;
    if (!writing_open(&writing, NULL))
        return NULL;
    FILE *out = writing.out;
    const char *gap = "";
    for (size_t i = lesson->steps[step].first_line; i < lesson->steps[step].end_line; i++) {
        const char *line = lesson->lines[i];
        if (!line[0] && *gap)
            gap = "\n";
        if (!line[0] || strchr(":#", line[0]))
            continue;
        fputs(gap, out);
        gap = " ";
        for (line += line[0] == '\\'; *line; line++)
            if (braces || !strchr("{}", *line))
                fputc(*line, out);
    }
    return writing_close(&writing, true, NULL);
}

void lesson_list(FILE *out, bool ascii)
{
    char names[LESSONS_MAX][USER_NAME_SIZE], row[512];
    for (size_t i = 0, count = lesson_names(names); i < count; i++) {
        Error error;
        Lesson *lesson = lesson_open(names[i], &error);
        if (lesson)
            snprintf(row, sizeof row, "%-14.63s %.200s (%zu step%s)", names[i], lesson->title,
                     lesson->step_count, lesson->step_count == 1 ? "" : "s");
        else
            snprintf(row, sizeof row, "%-14.63s cannot be read: %.400s", names[i], error.text);
        glyphs_print(out, row, ascii);
        fputc('\n', out);
        lesson_free(lesson);
    }
}

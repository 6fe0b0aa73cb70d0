#include "compute/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "compute/base/text.h"

void error_set(Error *error, ErrorKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    error->kind = kind;
}

void error_prefix(Error *error, const char *format, ...)
{
    const Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->text);
    text_copy(error->text + used, sizeof error->text - used, cause.text);
}

int error_cause_length(const Error *error)
{
    return (int)strcspn(error->text, "\n");
}

bool notes_has(const Notes *notes, const char *text)
{
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->text[i], text) == 0)
            return true;
    return false;
}

PRINTF_LIKE(3, 0)
static void add(Notes *notes, NoteKind kind, const char *format, va_list arguments)
{
    if (!notes || notes->count == NOTES_MAX)
        return;
    char *text = notes->text[notes->count];
    vsnprintf(text, NOTE_SIZE, format, arguments);
    if (!notes_has(notes, text))
        notes->kind[notes->count++] = kind;
}

void notes_add(Notes *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(notes, NOTE_PLAIN, format, arguments);
    va_end(arguments);
}

void notes_add_kind(Notes *notes, NoteKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(notes, kind, format, arguments);
    va_end(arguments);
}

void notes_merge(Notes *notes, const Notes *more)
{
    for (size_t i = 0; i < more->count; i++)
        notes_add_kind(notes, more->kind[i], "%s", more->text[i]);
}

void notes_drop(Notes *notes, NoteKind kind)
{
    size_t kept = 0;
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->kind[i] == kind)
            continue;
        notes->kind[kept] = notes->kind[i];
        memmove(notes->text[kept++], notes->text[i], NOTE_SIZE);
    }
    notes->count = kept;
}

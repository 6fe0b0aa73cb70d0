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

void notes_add(Notes *notes, const char *format, ...)
{
    if (!notes || notes->count == NOTES_MAX)
        return;
    char *text = notes->text[notes->count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, NOTE_SIZE, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->text[i], text) == 0)
            return;
    notes->count++;
}

#include "compute/data/span.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "compute/base/error.h"

Span span_of(const char *text)
{
    return (Span){text, text + strlen(text)};
}

static bool is_plain_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == '\0' || c == '\x1a'; /* DOS's end mark */
}

size_t span_blank(Span span)
{
    if (span.start == span.end)
        return 0;
    if (*span.start == '\xc2')
        return span_starts(span, "\u00a0") ? 2 : 0;
    if (*span.start == '\xe2')
        return span_starts(span, "\u202f") ? 3 : 0;
    return is_plain_blank(*span.start);
}

Span span_trim(Span span)
{
    for (size_t blank; (blank = span_blank(span));)
        span.start += blank;
    while (span.end > span.start) {
        if (is_plain_blank(span.end[-1]))
            span.end--;
        else if (span_length(span) >= 2 && span_blank((Span){span.end - 2, span.end}) == 2)
            span.end -= 2;
        else
            break;
    }
    return span;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

bool span_next_line(Span *rest, Span *line)
{
    if (rest->start == rest->end)
        return false;
    /* In steps, so that a file with only one kind of line end is not searched whole each time. */
    enum { STEP = 128 };
    const char *at = rest->start, *end = NULL;
    for (size_t step = 0; !end && at < rest->end; at += step) {
        step = rest->end - at < STEP ? (size_t)(rest->end - at) : STEP;
        const char *feed = memchr(at, '\n', step);
        const char *back = memchr(at, '\r', feed ? (size_t)(feed - at) : step);
        end = back ? back : feed;
    }
    *line = (Span){rest->start, end ? end : rest->end};
    rest->start = end ? end + 1 : rest->end;
    if (end && *end == '\r' && rest->start < rest->end && *rest->start == '\n')
        rest->start++;
    return true;
}

bool span_previous_line(Span *rest, Span *line)
{
    if (rest->start == rest->end)
        return false;
    if (rest->end[-1] == '\n')
        rest->end--;
    if (rest->end > rest->start && rest->end[-1] == '\r')
        rest->end--;
    line->end = rest->end;
    while (rest->end > rest->start && !ends_line(rest->end[-1]))
        rest->end--;
    line->start = rest->end;
    return true;
}

bool span_starts(Span span, const char *start)
{
    const size_t length = strlen(start);
    return span_length(span) >= length && strncasecmp(span.start, start, length) == 0;
}

bool span_is(Span span, const char *word)
{
    return span_length(span) == strlen(word) && span_starts(span, word);
}

bool span_has(Span span, const char *part)
{
    for (; span.start < span.end; span.start++)
        if ((*span.start | 0x20) == (*part | 0x20) && span_starts(span, part))
            return true;
    return false;
}

static Span skip_any(Span span, const char *signs)
{
    while (span.start < span.end && strchr(signs, *span.start))
        span.start++;
    return span;
}

bool span_field(Span header, const char *key, Span *value)
{
    static const char joiners[] = " \t:=,;\"";
    for (Span line; span_next_line(&header, &line);) {
        line = skip_any(line, " \t#%\"");
        if (!span_starts(line, key))
            continue;
        line.start += strlen(key);
        *value = skip_any(line, joiners);
        while (value->end > value->start && strchr(joiners, value->end[-1]))
            value->end--;
        if (value->start > line.start)
            return true;
    }
    return false;
}

char *span_copy(Span span, char *to, size_t size)
{
    const size_t length = span_length(span) < size ? span_length(span) : size - 1;
    memcpy(to, span.start, length);
    to[length] = '\0';
    return to;
}

/* Takes one character off the span. */
static char fold_next(Span *span)
{
    static const struct {
        const char *sign;
        char plain;
    } signs[] = {
        {"\u00c5", 'a'}, {"\u00e5", 'a'}, {"\u212b", 'a'}, {"\u030a", 0},   {"\u207b", '-'},
        {"\u2212", '-'}, {"\u2013", '-'}, {"\u00b9", '1'}, {"\u00b2", '2'}, {"\u00b5", 'u'},
        {"\u03bc", 'u'}, {"\u0394", 'd'}, {"\u03b4", 'd'}, {"\u03c3", 'd'}, {"\xc5", 'a'},
    };
    const unsigned char byte = (unsigned char)*span->start;
    for (size_t i = 0; byte >= 0x80 && i < COUNT_OF(signs); i++) {
        if (span_starts(*span, signs[i].sign)) {
            span->start += strlen(signs[i].sign);
            return signs[i].plain;
        }
    }
    span->start++;
    return (char)(byte >= 0x80 || byte < ' ' ? ' ' : tolower(byte));
}

char *span_fold(Span span, char *to, size_t size)
{
    size_t length = 0;
    while (span.start < span.end && length + 1 < size) {
        const char plain = fold_next(&span);
        if (plain)
            to[length++] = plain;
    }
    to[length] = '\0';
    return to;
}

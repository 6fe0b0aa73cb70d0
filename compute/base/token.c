#include "compute/base/token.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

bool token_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

Token token_at(const char *text)
{
    const char *end = text + 1;
    TokenKind kind = TOKEN_BLANK;
    if (!*text)
        return (Token){TOKEN_END, text, 0};
    if (text[0] == '/' && text[1] == '*') {
        end = strstr(text + 2, "*/");
        end = end ? end + 2 : text + strlen(text);
    } else if (text[0] == '/' && text[1] == '/') {
        end = text + strcspn(text, "\n");
    } else if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
        kind = TOKEN_NUMBER;
        while (token_in_name(*end) || *end == '.' ||
               ((*end == '+' || *end == '-') && (end[-1] == 'e' || end[-1] == 'E')))
            end++;
    } else if (token_in_name(*text)) {
        kind = TOKEN_NAME;
        while (token_in_name(*end))
            end++;
    } else if (!isspace((unsigned char)*text)) {
        kind = TOKEN_OTHER;
        if (*text == '"') {
            while (*end && *end != '"' && *end != '\n')
                end += *end == '\\' && end[1] ? 2 : 1;
            end += *end == '"';
        }
    }
    return (Token){kind, text, (size_t)(end - text)};
}

Token token_after(Token token)
{
    do
        token = token_at(token.start + token.length);
    while (token.kind == TOKEN_BLANK);
    return token;
}

bool token_is(Token token, const char *text)
{
    return strncmp(token.start, text, token.length) == 0 && text[token.length] == '\0';
}

void token_copy(Token token, char *to, size_t size)
{
    snprintf(to, size, "%.*s", (int)token.length, token.start);
}

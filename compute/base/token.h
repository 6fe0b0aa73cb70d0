/* Splits C text, or a formula, into as much as finding names and numbers needs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { TOKEN_END, TOKEN_BLANK, TOKEN_NAME, TOKEN_NUMBER, TOKEN_OTHER } TokenKind;

typedef struct {
    TokenKind kind; /* comments are blank; a string is one "other" */
    const char *start;
    size_t length;
} Token;

Token token_at(const char *text);

/* The next token that is not blank. */
Token token_after(Token token);

bool token_is(Token token, const char *text);

/* Copies as much as fits. */
void token_copy(Token token, char *to, size_t size);
/* Whether a name may hold the character. */
bool token_in_name(char c);

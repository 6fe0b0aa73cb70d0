#include "tui/explorer/event.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "compute/base/text.h"

static const struct {
    const char *name;
    Key key;
} named[] = {
    {"Up", UP_KEY},
    {"Down", DOWN_KEY},
    {"Left", LEFT_KEY},
    {"Right", RIGHT_KEY},
    {"Shift-Up", UP_KEY | WITH_SHIFT},
    {"Shift-Down", DOWN_KEY | WITH_SHIFT},
    {"Shift-Left", LEFT_KEY | WITH_SHIFT},
    {"Shift-Right", RIGHT_KEY | WITH_SHIFT},
    {"Ctrl-Up", UP_KEY | WITH_CONTROL},
    {"Ctrl-Down", DOWN_KEY | WITH_CONTROL},
    {"Ctrl-Left", LEFT_KEY | WITH_CONTROL},
    {"Ctrl-Right", RIGHT_KEY | WITH_CONTROL},
    {"PgUp", PAGE_UP_KEY},
    {"PgDn", PAGE_DOWN_KEY},
    {"Home", HOME_KEY},
    {"End", END_KEY},
    {"Enter", ENTER_KEY},
    {"Tab", TAB_KEY},
    {"Shift-Tab", BACK_TAB_KEY},
    {"Esc", ESCAPE_KEY},
    {"Space", ' '},
    {"Backspace", BACKSPACE_KEY},
    {"Delete", DELETE_KEY},
};

const char *key_spell(Key key, char name[KEY_NAME_SIZE])
{
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i].key == key) {
            text_copy(name, KEY_NAME_SIZE, named[i].name);
            return name;
        }
    if (key >= F1_KEY && key <= F12_KEY)
        snprintf(name, KEY_NAME_SIZE, "F%d", key - F1_KEY + 1);
    else if (key < ' ')
        snprintf(name, KEY_NAME_SIZE, "Ctrl-%c", key + '@');
    else if (!key_is_text(key) || snprintf(name, KEY_NAME_SIZE, "%lc", (wint_t)key) < 0)
        text_copy(name, KEY_NAME_SIZE, "that key");
    return name;
}

bool key_parse(const char *name, Key *key, Error *error)
{
    wchar_t characters[2];
    if (mbstowcs(characters, name, 2) == 1 && key_is_text(characters[0])) {
        *key = characters[0];
        return true;
    }
    Nearest nearest = {.word = name};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        *key = named[i].key;
        if (strcasecmp(name, named[i].name) == 0)
            return true;
        nearest_offer(&nearest, named[i].name);
    }
    char spelt[KEY_NAME_SIZE];
    for (*key = F1_KEY; *key <= F12_KEY; ++*key)
        if (strcasecmp(name, key_spell(*key, spelt)) == 0)
            return true;
    for (*key = CONTROL_KEY('A'); *key <= CONTROL_KEY('Z'); ++*key)
        if (strcasecmp(name, key_spell(*key, spelt)) == 0)
            return true;
    return nearest_fail(&nearest, "key", "use a character or a name such as F2, Ctrl-E or Left",
                        error);
}

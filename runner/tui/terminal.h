// The terminal: keys in, styled text out, and leaving it as it was found. Only terminal.c calls curses.
#pragma once

#include "report/text.h"

// A key is a character, or one of these.
enum {
    INPUT_ESCAPE = 0x1b,
    INPUT_UP = 0x110000,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_BACK_TAB,
    INPUT_BACKSPACE,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
    INPUT_CLICK,
    INPUT_OTHER,
};

#define CONTROL(letter) ((letter) - '@')

typedef struct {
    gunichar key;
    int row, column; // of the mouse
} InputEvent;

typedef struct {
    int rows, columns;
} ScreenSize;

bool terminal_open(GError **error);
void terminal_close(void);

// Hands the terminal to an editor or the shell, and takes it back.
void terminal_leave(void);
void terminal_return(void);

ScreenSize terminal_size(void);
// False when no more has been typed.
bool terminal_read(InputEvent *input);
void terminal_draw(const Text *screen);

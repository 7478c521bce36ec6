#include "tui/terminal.h"

#include "book/error.h"
#include "report/style.h"

#include <curses.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 25, DELETE = 0x7f };

// A process has one terminal, and a signal handler has to find it.
static SCREEN *curses;
static attr_t attributes[STYLE_COUNT];
static struct termios modes_as_found;
static char farewell[256]; // undoes our settings, when curses cannot be called
static volatile sig_atomic_t in_use;

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGQUIT};
static struct sigaction former_actions[G_N_ELEMENTS(FATAL_SIGNALS)];

static void on_fatal_signal(int number)
{
    if (in_use && write(STDOUT_FILENO, farewell, strlen(farewell)) >= 0)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &modes_as_found);
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &former_actions[i], NULL);
    (void)raise(number);
}

static void prepare_for_crash(bool has_mouse)
{
    static const char *const CAPABILITIES[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    g_strlcpy(farewell, has_mouse ? "\033[?1006l\033[?1000l" : "", sizeof farewell);
    for (size_t i = 0; i < G_N_ELEMENTS(CAPABILITIES); i++) {
        const char *sequence = tigetstr(CAPABILITIES[i]);
        if (!sequence)
            continue;
        g_autofree char *without_delay = g_strndup(sequence, strcspn(sequence, "$"));
        g_strlcat(farewell, without_delay, sizeof farewell);
    }
    struct sigaction action = {.sa_handler = on_fatal_signal};
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, &former_actions[i]);
}

static void choose_attributes(void)
{
    bool colour = style_colour_allowed() && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (Style style = 0; style < STYLE_COUNT; style++) {
        const Look *look = style_look(style);
        attributes[style] = (look->attributes & LOOK_BOLD ? A_BOLD : 0) |
                            (look->attributes & LOOK_ITALIC ? A_ITALIC : 0) |
                            (look->attributes & LOOK_UNDERLINE ? A_UNDERLINE : 0) |
                            (look->attributes & LOOK_REVERSE ? A_REVERSE : 0);
        const short *foreground = COLORS >= 256 ? &look->colour[style_theme()] : &look->basic;
        if (colour && *foreground != NO_COLOUR && init_pair((short)style, *foreground, -1) == OK)
            attributes[style] |= COLOR_PAIR(style);
    }
}

// Ctrl-Z arrives as a key. As a signal it would also stop a parent such as make, and the shell would have the
// terminal before we had put it right. Ctrl-S, the habit of saving, must not freeze the screen.
static void take_control_keys(void)
{
    struct termios modes;
    if (tcgetattr(STDIN_FILENO, &modes) != 0)
        return;
    modes.c_cc[VSUSP] = _POSIX_VDISABLE;
    modes.c_iflag &= ~(tcflag_t)IXON;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    def_prog_mode();
}

bool terminal_open(GError **error)
{
    tcgetattr(STDIN_FILENO, &modes_as_found);
    curses = newterm(NULL, stdout, stdin);
    if (curses && !tigetstr("cup"))
        terminal_close();
    if (!curses)
        return book_fail(
            error,
            "the workbook cannot draw on this kind of terminal (TERM=%s). Try TERM=xterm-256color, "
            "or use `warpbook list` and `warpbook run ID`",
            g_getenv("TERM") ? g_getenv("TERM") : "");
    in_use = true;
    cbreak();
    noecho();
    nonl();
    take_control_keys();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    typeahead(-1);
    curs_set(0);
    mouseinterval(0);
    prepare_for_crash(mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL) != 0);
    choose_attributes();
    return true;
}

void terminal_leave(void)
{
    endwin();
    in_use = false;
}

void terminal_return(void)
{
    in_use = true;
    reset_prog_mode();
    keypad(stdscr, TRUE); // or curses would wait for the next key to do it, and misread an arrow
    clearok(curscr, TRUE);
}

void terminal_close(void)
{
    terminal_leave();
    delscreen(curses);
    curses = NULL;
}

ScreenSize terminal_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0 &&
        is_term_resized(size.ws_row, size.ws_col)) {
        resize_term(size.ws_row, size.ws_col);
        clearok(curscr, TRUE);
    }
    return (ScreenSize){LINES, COLS};
}

static InputEvent read_mouse(void)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return (InputEvent){.key = INPUT_OTHER};
    gunichar key = event.bstate & BUTTON4_PRESSED   ? INPUT_WHEEL_UP
                   : event.bstate & BUTTON5_PRESSED ? INPUT_WHEEL_DOWN
                   : event.bstate & BUTTON1_PRESSED ? INPUT_CLICK
                                                    : INPUT_OTHER;
    return (InputEvent){key, event.y, event.x};
}

static gunichar special_key(wint_t code)
{
    static const gunichar KEYS[][2] = {
        {KEY_UP, INPUT_UP},
        {KEY_DOWN, INPUT_DOWN},
        {KEY_LEFT, INPUT_LEFT},
        {KEY_RIGHT, INPUT_RIGHT},
        {KEY_PPAGE, INPUT_PAGE_UP},
        {KEY_NPAGE, INPUT_PAGE_DOWN},
        {KEY_HOME, INPUT_HOME},
        {KEY_END, INPUT_END},
        {KEY_BTAB, INPUT_BACK_TAB},
        {KEY_ENTER, '\r'},
        {KEY_BACKSPACE, INPUT_BACKSPACE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (KEYS[i][0] == code)
            return KEYS[i][1];
    return INPUT_OTHER;
}

// The letters of a sequence that curses does not know must not be taken for commands.
static gunichar after_escape(void)
{
    int next = getch();
    if (next != '[') {
        if (next != ERR)
            ungetch(next);
        return INPUT_ESCAPE;
    }
    do
        next = getch();
    while (next != ERR && next < '@');
    return INPUT_OTHER;
}

bool terminal_read(InputEvent *input)
{
    wint_t code;
    int kind = get_wch(&code);
    if (kind == ERR)
        return false;
    if (kind == KEY_CODE_YES)
        *input = code == KEY_MOUSE ? read_mouse() : (InputEvent){.key = special_key(code)};
    else if (code == INPUT_ESCAPE)
        *input = (InputEvent){.key = after_escape()};
    else if (code == DELETE || code == '\b')
        *input = (InputEvent){.key = INPUT_BACKSPACE};
    else
        *input = (InputEvent){.key = code == '\n' ? '\r' : code};
    return true;
}

void terminal_draw(const Text *screen)
{
    erase();
    for (int row = 0; row < MIN(text_height(screen), LINES); row++) {
        g_autoptr(Text) fitted = text_new_like(screen, COLS);
        text_add_slice(fitted, text_line(screen, row), 0, COLS);
        text_end_line(fitted);
        const GArray *spans = text_line(fitted, 0)->spans;
        move(row, 0);
        for (guint i = 0; i < spans->len; i++) {
            const Span *span = &g_array_index(spans, Span, i);
            attrset(attributes[span->style]);
            addstr(span->chars->str);
        }
    }
    attrset(A_NORMAL);
    refresh();
}

// printf in a kernel. The compiler packs the arguments into a buffer, each aligned to its size.
#include "sim/exec/access.h"
#include "sim/exec/instructions.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_STRING = 1 << 16, LONGEST_CONVERSION = 48, WIDEST_FIELD = 4096 };

typedef struct {
    const Step *step;
    unsigned lane;
    uint64_t format, arguments;
    int arguments_used;
} Printing;

static char load_char(const Printing *printing, uint64_t address)
{
    return (char)lane_load(printing->step, printing->lane, address, 1, "it is printed");
}

static uint64_t next_argument(Printing *printing, unsigned size)
{
    if (!printing->arguments)
        return 0;
    printing->arguments = (printing->arguments + size - 1) / size * size + size;
    printing->arguments_used++;
    return lane_load(printing->step, printing->lane, printing->arguments - size, size, "it is printed");
}

typedef struct {
    char text[LONGEST_CONVERSION + 4]; // with the flags, width and precision, but no length or letter yet
    size_t length;
    unsigned size;
    int precision;
    char letter;
} Conversion;

// conversion = "%" flags? width? ("." precision)? length? letter
static Conversion read_conversion(Printing *printing)
{
    Conversion conversion = {"%", 1, 4, LONGEST_STRING, 0};
    for (;;) {
        char c = load_char(printing, printing->format);
        printing->format += c != 0;
        if (c && strchr("lzjt", c)) {
            conversion.size = 8;
        } else if (c == 'h') {
            conversion.size = conversion.size == 2 ? 1 : 2;
        } else if (c == '*' && conversion.length < LONGEST_CONVERSION - 8) {
            int width = (int)next_argument(printing, 4) % WIDEST_FIELD;
            conversion.length += snprintf(conversion.text + conversion.length, 8, "%d", width);
        } else if (c && strchr("-+ #.0123456789", c) && conversion.length < LONGEST_CONVERSION) {
            conversion.text[conversion.length++] = c;
        } else {
            conversion.letter = c;
            const char *point = strchr(conversion.text, '.');
            if (point)
                conversion.precision = (int)strtol(point + 1, NULL, 10);
            return conversion;
        }
    }
}

static const char *completed(Conversion *conversion, const char *length)
{
    snprintf(conversion->text + conversion->length, 4, "%s%c", length, conversion->letter);
    return conversion->text;
}

static void print_string(Printing *printing, Conversion *conversion)
{
    static char text[LONGEST_STRING + 1];
    uint64_t address = next_argument(printing, 8);
    int length = 0;
    while (address && length < LONGEST_STRING && length < conversion->precision &&
           (text[length] = load_char(printing, address + length)))
        length++;
    text[length] = 0;
    printf(completed(conversion, ""), address ? text : "(null)");
}

static void print_conversion(Printing *printing)
{
    Conversion conversion = read_conversion(printing);
    char letter = conversion.letter;
    unsigned slot = conversion.size == 8 ? 8 : 4, spare = 64 - 8 * conversion.size;
    if (!letter || letter == '%') {
        putchar('%');
    } else if (strchr("di", letter)) {
        printf(completed(&conversion, "ll"), (long long)(next_argument(printing, slot) << spare) >> spare);
    } else if (strchr("ouxX", letter)) {
        printf(completed(&conversion, "ll"),
               (unsigned long long)(next_argument(printing, slot) << spare >> spare));
    } else if (strchr("aAeEfFgG", letter)) {
        union {
            uint64_t bits;
            double number;
        } value = {next_argument(printing, 8)};
        printf(completed(&conversion, ""), value.number);
    } else if (letter == 'c') {
        printf(completed(&conversion, ""), (int)next_argument(printing, 4));
    } else if (letter == 'p') {
        printf(completed(&conversion, ""), (void *)next_argument(printing, 8));
    } else if (letter == 's') {
        print_string(printing, &conversion);
    } else {
        fputs(completed(&conversion, ""), stdout);
    }
}

int exec_printf(const Step *step, unsigned lane, uint64_t format, uint64_t arguments)
{
    if (!format)
        return -1;
    Printing printing = {step, lane, format, arguments, 0};
    for (char c; (c = load_char(&printing, printing.format++));)
        if (c == '%')
            print_conversion(&printing);
        else
            putchar(c);
    return printing.arguments_used;
}

// Errors and JSON, as every command prints them.
#include "cli.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *cli_printable(const char *text)
{
    static char copies[8][1024];
    static unsigned turn;
    char *copy = copies[turn++ % 8];
    snprintf(copy, sizeof copies[0], "%s", text);
    for (unsigned char *letter = (unsigned char *)copy; *letter; letter++) {
        bool wide_control = letter[0] == 0xc2 && letter[1] >= 0x80 && letter[1] < 0xa0;
        if (wide_control)
            letter[1] = '?';
        if (wide_control || *letter < ' ' || *letter == 0x7f)
            *letter = '?';
    }
    return copy;
}

int cli_fail(const char *file, const wits_error *error)
{
    fflush(stdout);
    // The escape wipes a progress bar.
    fprintf(stderr, "%s%s", isatty(STDERR_FILENO) ? "\r\033[K" : "", file ? cli_printable(file) : "wits");
    if (error->line)
        fprintf(stderr, ":%u:%u", error->line, error->column ? error->column : 1);
    fprintf(stderr, ": %s\n", cli_printable(error->message));
    return CLI_FAILURE;
}

int cli_wrong_call(const cli_call *call, const char *format, ...)
{
    const cli_command *command = call->command;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "wits %s: ", command->name);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nUsage: wits %s %s\nSee wits %s --help.\n", command->name, command->usage,
            command->name);
    va_end(arguments);
    return CLI_WRONG_CALL;
}

int cli_print_json(json_t *object)
{
    char *line = object ? json_dumps(object, JSON_REAL_PRECISION(15)) : NULL;
    json_decref(object);
    if (!line)
        return cli_fail(NULL, &(wits_error){.message = "the result cannot be written as JSON"});
    puts(line);
    free(line);
    return CLI_SUCCESS;
}

json_t *cli_json_float(double value)
{
    if (!isfinite(value))
        return json_null();
    char digits[32];
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtof(digits, NULL) == (float)value)
            break;
    }
    return json_real(strtod(digits, NULL));
}

json_t *cli_json_point(wits_vec3 point)
{
    return json_pack("[ooo]", cli_json_float(point.x), cli_json_float(point.y), cli_json_float(point.z));
}

json_t *cli_json_text(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *letter = ascii; *letter; letter++) {
        if (*letter & 0x80)
            *letter = '?';
    }
    string = json_string(ascii);
    free(ascii);
    return string;
}

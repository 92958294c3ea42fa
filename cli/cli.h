// What the commands share: their options, and how they report.
#pragma once

#include <wits/base.h>

#include <jansson.h>
#include <stdbool.h>

enum {
    CLI_SUCCESS = 0,
    CLI_FAILURE = 1,    // bad input, or the work failed
    CLI_WRONG_CALL = 2, // the command line itself is wrong
};

typedef enum cli_option_kind {
    CLI_FLAG,
    CLI_TEXT,
    CLI_NUMBER,
    CLI_WHOLE,
    CLI_POINT,  // x,y,z
    CLI_CHOICE, // one of the words in `value`, which is like "y|z"
} cli_option_kind;

typedef struct cli_option {
    const char *name; // "--seconds" or "-o"
    cli_option_kind kind;
    const char *value; // what the help calls its value
    const char *help;
    double min, max; // for numbers
} cli_option;

/// A command line that has been checked against its command's options.
typedef struct cli_call {
    const struct cli_command *command;
    const char **operands;
    const char **values;    // one for each option, null where it was not given
    bool json;              // --json, which every command takes
    wits_services services; // with --threads threads, a clock, and a progress bar on a terminal
} cli_call;

typedef struct cli_command {
    const char *name;
    const char *usage; // what follows the name
    const char *summary;
    const char *example;
    int operand_count;
    const cli_option *options; // ends with a zeroed one
    int (*run)(const cli_call *call);
} cli_command;

bool cli_has(const cli_call *call, const char *option);
const char *cli_text(const cli_call *call, const char *option); // null if it was not given
double cli_number(const cli_call *call, const char *option, double otherwise);
int cli_choice(const cli_call *call, const char *option, int otherwise);
wits_vec3 cli_point(const cli_call *call, const char *option);

/// Prints "file:line:column: message" to standard error, and returns CLI_FAILURE. `file` may be null.
int cli_fail(const char *file, const wits_error *error);
/// Prints what is wrong with the call and how to get help, and returns CLI_WRONG_CALL.
int cli_wrong_call(const cli_call *call, const char *format, ...) __attribute__((format(printf, 2, 3)));

/// Prints an object on one line and frees it. Returns an exit code: null, as json_pack gives, is a failure.
int cli_print_json(json_t *object);
/// A float with no more digits than it has; null in JSON if it is not finite.
json_t *cli_json_float(double value);
json_t *cli_json_point(wits_vec3 point);
/// Bytes that are not UTF-8 are replaced.
json_t *cli_json_text(const char *text);

/// A user's text with control characters replaced, so that it cannot command a terminal. It stays valid for
/// the next seven calls.
const char *cli_printable(const char *text);

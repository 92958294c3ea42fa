// Reading a command line against a command's options.
#pragma once

#include "cli.h"

enum {
    CLI_MAX_OPERANDS = 4,
    CLI_MAX_OPTIONS = 48, // of one command, with those that all have
};

/// Fills the call's operands and values, and returns an exit code.
int cli_parse(cli_call *call, int count, char **words);
void cli_print_help(const cli_command *command);

/// Finds the known word that a mistyped one is most like. Start it as `{.word = mistyped}`.
typedef struct cli_guesser {
    const char *word;
    double likeness;
    char hint[64]; // "; did you mean WORD?", or empty
} cli_guesser;

void cli_guess(cli_guesser *guesser, const char *known);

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

#pragma once
// Reads the command line by the tables.

#include "cli/cli.h"

// Fills in the command, its operands and its options; `words` ends with NULL, and must outlive `cli`. With --help or
// --version the command may stay NULL. Cli.json is set even on failure, which is ERROR_BAD_REQUEST.
bool arguments_read(Cli *cli, char **words, Error *error);

bool command_takes(const Command *command, const Option *option);
json_t *arguments_path(const char *text); // absolute, as an option of VALUE_PATH gives it

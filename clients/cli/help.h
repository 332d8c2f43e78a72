#pragma once

#include "cli/cli.h"

void help_print(const Command *command);       // of one command, or with NULL of all
json_t *help_describe(const Command *command); // the same for --json, which the man page is made from

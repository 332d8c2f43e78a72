#pragma once
// A pack's report, for a person.

#include <jansson.h>
#include <stdbool.h>

void summary_print(const json_t *report, double seconds, bool checking);
// What a watch prints of a later pack: only what changed. Takes the parameters of a `finished` event.
void summary_print_update(const json_t *finished);

#pragma once
// `atlasctl --complete WORD...`, which the shells' completion scripts call.

// Prints what the last of the words, which end with NULL, could become: one a line, and nothing for a file's name.
void complete_print(char **words);

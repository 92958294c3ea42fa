// What the files of the cross-platform runner share. It links libwits alone.
#pragma once

#include <wits/wits.h>

extern wits_error error;
extern wits_services services;

/// Ends the program with the message in `error` unless the status is WITS_OK.
void check(wits_status status);
/// Prints a line that every platform must agree on.
void report(const char *name, const char *moment, uint64_t hash);
uint64_t hash_of_bytes(const void *bytes, uint64_t size);

/// Reports the bytes of a save, and gives those that the first platform to get here made, so that every other
/// resumes from a foreign save. It takes `bytes`, and the caller frees the result.
void *exchange_save(const char *name, void *bytes, uint64_t *size);

/// The parts that need no world.
void run_games(void);

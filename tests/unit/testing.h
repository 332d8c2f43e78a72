#pragma once
// cmocka with the headers that it needs first, and seeded random numbers for property tests.

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// A number from low to high, both included.
static inline int random_between(uint64_t *seed, int low, int high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (int)((*seed >> 33) % (uint64_t)(high - low + 1));
}

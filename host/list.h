// Growing arrays for libwits-host. A zeroed one is empty and ready; free its `items`.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define WH_LIST(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

bool wh_list_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/// Each is false when memory ran out, and then the list is as it was.
#define wh_list_reserve(list, wanted)                                                                        \
    ((wanted) <= (list)->capacity ||                                                                         \
     wh_list_grow(&(list)->items, &(list)->capacity, wanted, sizeof *(list)->items))

#define wh_list_push(list, ...)                                                                              \
    (wh_list_reserve(list, (list)->count + 1) &&                                                             \
     ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true))

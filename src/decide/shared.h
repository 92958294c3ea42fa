// Arrays of floats that are kept once however many hold them: tunings and routes.
#pragma once

#include "base/archive.h"

typedef struct wt_share {
    WT_ARRAY(float) values;
    uint32_t holders;
    uint32_t next; // in its bucket
} wt_share;

/// A zeroed one is empty and ready. Shares are numbered from 1, and 0 is the empty array.
typedef struct wt_shares {
    WT_ARRAY(wt_share) list;
    wt_indices buckets;
    wt_keys unused; // a heap, so that which is used next follows from what is saved
} wt_shares;

/// Holds the share with these values, which must not lie in another. False when memory ran out.
bool wt_share_hold(wt_env *env, wt_shares *shares, const float *values, uint32_t count, uint32_t *share);
/// Never allocates.
void wt_share_drop(wt_shares *shares, uint32_t share);
void wt_shares_free(wt_env *env, wt_shares *shares);

/// After loading, each holder calls wt_share_load_holder, and then the owner wt_shares_index.
void wt_shares_archive(wt_archive *archive, wt_env *env, wt_shares *shares);
/// For an owner that stores the values in a form of its own. A load leaves that many shares, all empty.
void wt_shares_archive_count(wt_archive *archive, wt_env *env, wt_shares *shares);
void wt_share_load_holder(wt_archive *archive, wt_shares *shares, uint32_t *share);
void wt_shares_index(wt_shares *shares);

static inline uint32_t wt_share_count(const wt_shares *shares, uint32_t share)
{
    return share ? shares->list.items[share - 1].values.count : 0;
}

/// `share` is not zero.
static inline const float *wt_share_values(const wt_shares *shares, uint32_t share)
{
    return shares->list.items[share - 1].values.items;
}

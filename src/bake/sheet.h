// The last stage of a sampled tile. The ground is divided into sheets, which hang together and do not overlap
// themselves. Each gets an outline, borders between its areas, polygons and heights.
#pragma once

#include "bake/floors.h"
#include "bake/simplify.h"

/// An outline's rise. Borders between areas rise by the difference of their labels, which is far less.
#define WT_OUTLINE_RISE 4096

enum {
    WT_FLOOR_UNUSED, // eroded, or in the margin
    WT_FLOOR_WAITING,
    WT_FLOOR_IN_HAND, // of the present sheet
    WT_FLOOR_DONE,
};

typedef struct wt_floor_sheet {
    wt_floors *floors;
    wt_draft *draft;
    wt_indices members; // its nodes, in runs along x
    wt_indices rim;     // those of them that may lie on its outline
    wt_point_box box;   // its cells, both included
    uint32_t *nodes;    // by cell, or 0
    float *heights;     // by cell, or FLT_MAX; it may be read a lane past its end
    uint8_t *states;    // by node: WT_FLOOR_UNUSED and the others
    uint8_t *traced;    // by node: a bit for each side
    uint32_t areas;     // a bit for each that it has
    double units;       // of the lattice, in a cell
    wt_trace trace;
    wt_segments segments;
} wt_floor_sheet;

bool wt_draft_sheets(wt_draft *draft, wt_floors *floors);

/// These add to `segments`.
bool wt_sheet_outline(wt_floor_sheet *sheet);
/// An area's label is its number plus one. Where there is no border, `*plain` is the area, and else WT_NONE.
bool wt_sheet_borders(wt_floor_sheet *sheet, uint32_t *plain);

/// Simplifies `trace`, and adds it to `segments`.
bool wt_sheet_add_trace(wt_floor_sheet *sheet, int32_t rise, bool closed);

/// Gives their surfaces to the draft's polygons from `first` on.
bool wt_sheet_heights(wt_floor_sheet *sheet, uint32_t first);

/// Adds holes to `segments` where the polygons from `first` on lie on earlier ones.
bool wt_sheet_cut_overlaps(wt_floor_sheet *sheet, uint32_t first);

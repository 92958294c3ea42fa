// The line of least curvature.
//
// It minimises the bending, the sum over points of turn^2 / mean length of the two legs, over each point's
// offset. That is a sum of squares with bounds: Gauss-Newton steps inside a primal-dual barrier (Nocedal and
// Wright, Numerical Optimization, chapters 10 and 19). A point is tied only to two neighbours each way, so a
// step is one banded solve, and the whole is linear in the length of the track.
#include "race/track.h"

// Rows are ordered 0, n-1, 1, n-2, ..., which turns a ring's corner entries into a band of twice the width.
#define LINE_BAND 4
#define LINE_ROUNDS 48
#define LINE_FIRST_BARRIER 1e-4
#define LINE_BARRIER_DECAY 0.7
#define LINE_TO_BOUNDARY 0.99

typedef struct line_unknown {
    double offset, trial, change;
    double low, high;
    double push_up, push_down; // the bounds' multipliers
} line_unknown;

typedef struct line_row {
    double band[LINE_BAND + 1]; // the diagonal, then leftwards
    double side;                // the right-hand side, then the solution
} line_row;

typedef struct line_solver {
    const wt_road *road;
    uint32_t count;
    line_unknown *unknowns;
    line_row *rows;
    double barrier;
} line_solver;

typedef struct line_leg {
    double x, z, length;
} line_leg;

static uint32_t line_row_of(const line_solver *solver, uint32_t index)
{
    return 2 * index < solver->count ? 2 * index : 2 * (solver->count - 1 - index) + 1;
}

static line_leg line_leg_between(const line_solver *solver, uint32_t from, uint32_t to)
{
    const wt_station *a = &solver->road->stations.items[from], *b = &solver->road->stations.items[to];
    double offset_a = solver->unknowns[from].trial, offset_b = solver->unknowns[to].trial;
    double x = (double)b->at.x - a->at.x - b->direction.z * offset_b + a->direction.z * offset_a;
    double z = (double)b->at.z - a->at.z + b->direction.x * offset_b - a->direction.x * offset_a;
    return (line_leg){x, z, sqrt(x * x + z * z) + 1e-9};
}

// How turn / sqrt(mean length) changes as the far end of a leg moves left at a station. `sign` is 1 for the
// leg out of the turn and -1 for the leg into it.
static double line_slope(const wt_station *station, line_leg leg, double sign, double turn_per_length)
{
    double across = (leg.x * station->direction.x + leg.z * station->direction.z) / leg.length;
    double along = (leg.z * station->direction.x - leg.x * station->direction.z) / leg.length;
    return sign * across / leg.length - turn_per_length * along / 4;
}

static void add_line_term(line_solver *solver, const uint32_t points[3], line_leg in, line_leg out,
                          double turn)
{
    const wt_station *stations = solver->road->stations.items;
    double mean = (in.length + out.length) / 2, bend = turn / mean;
    const double slopes[3] = {-line_slope(&stations[points[0]], in, -1, bend),
                              line_slope(&stations[points[1]], in, -1, bend) -
                                  line_slope(&stations[points[1]], out, 1, bend),
                              line_slope(&stations[points[2]], out, 1, bend)};
    for (uint32_t a = 0; a < 3; a++) {
        uint32_t row = line_row_of(solver, points[a]);
        solver->rows[row].side -= 2 * slopes[a] * bend;
        for (uint32_t b = 0; b < 3; b++) {
            uint32_t column = line_row_of(solver, points[b]);
            if (column <= row)
                solver->rows[row].band[row - column] += 2 * slopes[a] * slopes[b] / mean;
        }
    }
}

// The bending at the trial offsets. It also fills the rows with its gradient and curvature there.
static double assemble_line(line_solver *solver)
{
    const wt_road *road = solver->road;
    memset(solver->rows, 0, solver->count * sizeof *solver->rows);
    double bending = 0;
    uint32_t first = !road->closed;
    line_leg in = line_leg_between(solver, wt_station_after(road, first, -1), first);
    for (uint32_t i = first; i < solver->count - first; i++) {
        const uint32_t points[3] = {wt_station_after(road, i, -1), i, wt_station_after(road, i, 1)};
        line_leg out = line_leg_between(solver, i, points[2]);
        double turn = wt_atan2(in.x * out.z - in.z * out.x, in.x * out.x + in.z * out.z);
        bending += 2 * turn * turn / (in.length + out.length);
        add_line_term(solver, points, in, out, turn);
        in = out;
    }
    return bending;
}

// Cholesky's method, in place.
static void solve_line_rows(line_row *rows, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        line_row *row = &rows[i];
        uint32_t reach = wt_min_uint(i, LINE_BAND);
        for (uint32_t back = reach; back > 0; back--) {
            const line_row *above = &rows[i - back];
            for (uint32_t further = back + 1; further <= reach; further++)
                row->band[back] -= row->band[further] * above->band[further - back];
            row->band[back] /= above->band[0];
            row->band[0] -= row->band[back] * row->band[back];
            row->side -= row->band[back] * above->side;
        }
        row->band[0] = sqrt(row->band[0] > 1e-14 ? row->band[0] : 1e-14);
        row->side /= row->band[0];
    }
    for (uint32_t i = count; i-- > 0;) {
        rows[i].side /= rows[i].band[0];
        for (uint32_t back = 1; back <= wt_min_uint(i, LINE_BAND); back++)
            rows[i - back].side -= rows[i].band[back] * rows[i].side;
    }
}

// Finds each offset's change, and returns the share of it that stays inside the bounds.
static double aim_line(line_solver *solver)
{
    for (uint32_t i = 0; i < solver->count; i++) {
        const line_unknown *point = &solver->unknowns[i];
        line_row *row = &solver->rows[line_row_of(solver, i)];
        double below = point->offset - point->low, above = point->high - point->offset;
        row->band[0] += point->push_up / below + point->push_down / above;
        row->side += solver->barrier / below - solver->barrier / above;
    }
    solve_line_rows(solver->rows, solver->count);
    double share = 1;
    for (uint32_t i = 0; i < solver->count; i++) {
        line_unknown *point = &solver->unknowns[i];
        point->change = solver->rows[line_row_of(solver, i)].side;
        double room = LINE_TO_BOUNDARY * ((point->change > 0 ? point->high : point->low) - point->offset);
        if (fabs(point->change) * share > fabs(room))
            share = room / point->change;
    }
    return share;
}

static double next_line_push(double push, double slack, double slack_change, double barrier)
{
    double next = (barrier - push * slack_change) / slack;
    return next > push / 10 ? next : push / 10;
}

static void accept_line_trial(line_solver *solver)
{
    for (line_unknown *point = solver->unknowns; point < solver->unknowns + solver->count; point++) {
        double moved = point->trial - point->offset;
        point->push_up = next_line_push(point->push_up, point->offset - point->low, moved, solver->barrier);
        point->push_down =
            next_line_push(point->push_down, point->high - point->offset, -moved, solver->barrier);
        point->offset = point->trial;
    }
}

static void descend_line(line_solver *solver)
{
    double bending = assemble_line(solver);
    for (uint32_t round = 0, tries = 0; round < LINE_ROUNDS && tries < 4 * LINE_ROUNDS; tries++) {
        double share = aim_line(solver), tried = bending;
        // The barrier may rightly push the bending up, by about this much at most.
        double allowed = bending + solver->barrier * solver->count;
        for (uint32_t halvings = 0; halvings < 12; halvings++) {
            for (line_unknown *point = solver->unknowns; point < solver->unknowns + solver->count; point++)
                point->trial = point->offset + share * point->change;
            tried = assemble_line(solver);
            if (tried <= allowed)
                break;
            share /= 2;
        }
        if (!(tried <= allowed))
            return;
        bending = tried;
        accept_line_trial(solver);
        if (share > 0.3) {
            solver->barrier *= LINE_BARRIER_DECAY;
            round++;
        }
    }
}

bool wt_line_optimize(wt_env *env, wt_road *road, uint32_t line, const wt_leeway *leeways)
{
    uint32_t count = road->stations.count;
    line_solver solver = {road, count, WT_NEW(env, line_unknown, count), NULL, LINE_FIRST_BARRIER};
    solver.rows = WT_NEW(env, line_row, count);
    bool allocated = solver.unknowns && solver.rows;
    if (allocated) {
        for (uint32_t i = 0; i < count; i++) {
            double low = leeways[i].low - 1e-6, high = leeways[i].high + 1e-6;
            double middle = (low + high) / 2, push = solver.barrier / (high - middle);
            solver.unknowns[i] = (line_unknown){middle, middle, 0, low, high, push, push};
        }
        descend_line(&solver);
        for (uint32_t i = 0; i < count; i++)
            road->stations.items[i].lines[line].offset = (float)solver.unknowns[i].offset;
    }
    wt_free(env, solver.unknowns);
    wt_free(env, solver.rows);
    return allocated;
}

WT_KERNEL uint32_t WT_LANED(every_lane_call)(const float *first, const float *second, float (*out)[WT_LANES])
{
    wt_lanes a = wt_load(first), b = wt_load(second);
    wt_store(out[0], wt_mul(wt_add(a, b), wt_sub(a, wt_splat(2))));
    wt_store(out[1], wt_div(a, wt_splat(3)));
    wt_store(out[2], wt_root(wt_magnitude(a)));
    wt_store(out[3], wt_least(a, b));
    wt_store(out[4], wt_most(a, b));
    wt_store(out[5], wt_select(wt_less_equal(a, b), a, wt_negate(b)));
    return wt_bits(wt_less(a, b));
}

// Whether any of `count` heights lies further than `tolerance` from the line that starts at `first` and rises
// by `rise` each time. FLT_MAX is no height. It reads whole lanes.
WT_KERNEL bool WT_LANED(heights_stray)(const float *heights, int32_t count, float first, float rise,
                                       float tolerance)
{
    static const float places[WT_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    wt_lanes place = wt_load(places), stray = wt_splat(0);
    for (int32_t i = 0; i < count; i += WT_LANES) {
        wt_lanes height = wt_load(heights + i);
        wt_lanes error = wt_magnitude(wt_sub(height, wt_add(wt_splat(first), wt_mul(place, wt_splat(rise)))));
        wt_lanes counts = wt_and(wt_less(height, wt_splat(FLT_MAX)), wt_less(place, wt_splat((float)count)));
        stray = wt_or(stray, wt_and(counts, wt_less(wt_splat(tolerance), error)));
        place = wt_add(place, wt_splat(WT_LANES));
    }
    return wt_bits(stray) != 0;
}

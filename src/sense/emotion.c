// Anger and fear. They are kept as a stir at some time, so that calming down costs nothing.
#include "sense/state.h"

static float calmed(float rest, float stir, double by)
{
    float left = fabsf(stir) > by ? fabsf(stir) - (float)by : 0;
    return wt_clamp(rest + (stir < 0 ? -left : left), 0, 1);
}

wits_mood wt_senses_mood(const wt_senses *senses, uint32_t slot)
{
    if (!senses)
        return (wits_mood){0, 0};
    const wits_emotion_def *def = &wt_kit_of(senses, slot)->set.emotion;
    const wt_stir *stir = &senses->stirs[slot];
    if (stir->by.anger == 0 && stir->by.fear == 0)
        return (wits_mood){def->anger, def->fear};
    double by = senses->events->now > stir->time ? def->calm * (senses->events->now - stir->time) : 0;
    return (wits_mood){calmed(def->anger, stir->by.anger, by), calmed(def->fear, stir->by.fear, by)};
}

void wt_senses_set_mood(wt_senses *senses, uint32_t slot, wits_mood mood)
{
    if (!senses)
        return;
    const wits_emotion_def *def = &wt_kit_of(senses, slot)->set.emotion;
    wits_mood by = {wt_clamp(mood.anger, 0, 1) - def->anger, wt_clamp(mood.fear, 0, 1) - def->fear};
    senses->stirs[slot] = (wt_stir){senses->events->now, by};
}

float wt_senses_range_scale(const wt_senses *senses, uint32_t slot)
{
    const wits_emotion_def *def = &wt_kit_of(senses, slot)->set.emotion;
    wits_mood mood = wt_senses_mood(senses, slot);
    return wt_max(1 + mood.anger * def->anger_senses + mood.fear * def->fear_senses, 0);
}

float wt_senses_attack_scale(const wt_senses *senses, uint32_t slot)
{
    if (!senses)
        return 1;
    const wits_emotion_def *def = &wt_kit_of(senses, slot)->set.emotion;
    wits_mood mood = wt_senses_mood(senses, slot);
    return wt_max(1 + mood.anger * def->anger_attack + mood.fear * def->fear_attack, 0);
}

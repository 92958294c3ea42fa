// A program on the installed libwits-host: it runs a scene for ten seconds, and prints the hash.
#include <wits/host/scene.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    wits_world *world;
    if (argc != 2 || wits_scene_open(NULL, argv[1], WITS_DEFAULT_SEED, &world, NULL) != WITS_OK)
        return 1;
    for (int step = 0; step < 300; step++)
        wits_world_step(world, 1.0f / 30, NULL);
    printf("%016llx\n", (unsigned long long)wits_world_hash(world));
    wits_world_destroy(world);
    return 0;
}

// DetourTileCache with tiles of 64 cells, for the default agent, set up as its own sample does. Its layers
// are stored uncompressed, which spares it the time that its users spend in decompression.
#pragma once

#include "peer_recast.h"

#include <DetourTileCache.h>

class TileCachePeer
{
  public:
    /// It ends the program if Recast fails.
    explicit TileCachePeer(const RecastInput &input);
    ~TileCachePeer();

    /// Each of these rebuilds every tile that it touches before it returns.
    dtObstacleRef add_crate(wits_vec3 center, wits_vec3 sides, float radians);
    void remove_crate(dtObstacleRef crate);

    /// Whether there is ground straight above or below the point, within 1 m.
    bool covers(wits_vec3 point) const;

  private:
    struct State;
    std::unique_ptr<State> state;
};

// DetourCrowd, set up as in its own demo at medium quality, with its paths supplied.
#pragma once

#include <wits/base.h>

#include <DetourCrowd.h>

class PeerCrowd
{
  public:
    /// Its grid has 16-bit numbers for four items an agent, and past them its step may never end.
    static constexpr int MOST_AGENTS = 16000;

    /// The navmesh must outlive it.
    PeerCrowd(dtNavMesh *mesh, int capacity);

    /// Adds a default agent. Its own queue would take minutes to serve a large crowd, so the path is found
    /// here. False if the agent is off the navmesh.
    bool add(wits_vec3 start, wits_vec3 goal);
    void step(float dt);

    int count() const;
    wits_vec3 position(int agent);
    /// How many go faster than 0.1 m/s.
    int moving();

  private:
    dtCrowd crowd;
    dtNavMeshQuery query;
    int added = 0;
};

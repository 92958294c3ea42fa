#include "peer_crowd.h"

#include <DetourCommon.h>

namespace
{
constexpr int MOST_POLYGONS = 255; // what a corridor of its crowd holds
constexpr float SEARCH_BOX[3] = {2, 4, 2};
} // namespace

PeerCrowd::PeerCrowd(dtNavMesh *mesh, int capacity)
{
    crowd.init(capacity, 0.5f, mesh);
    query.init(mesh, 65535);
    dtObstacleAvoidanceParams medium = *crowd.getObstacleAvoidanceParams(0);
    medium.velBias = 0.5f;
    medium.adaptiveDivs = 5;
    medium.adaptiveRings = 2;
    medium.adaptiveDepth = 2;
    crowd.setObstacleAvoidanceParams(0, &medium);
}

bool PeerCrowd::add(wits_vec3 start, wits_vec3 goal)
{
    dtCrowdAgentParams params = {};
    params.radius = 0.5f;
    params.height = 2;
    params.maxAcceleration = 8;
    params.maxSpeed = 3.5f;
    params.collisionQueryRange = 12 * params.radius;
    params.pathOptimizationRange = 30 * params.radius;
    params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO |
                         DT_CROWD_OBSTACLE_AVOIDANCE;
    dtCrowdAgent *agent = crowd.getEditableAgent(crowd.addAgent(&start.x, &params));
    added++;
    dtPolyRef last = 0, polygons[MOST_POLYGONS];
    float end[3];
    int length = 0;
    query.findNearestPoly(&goal.x, SEARCH_BOX, crowd.getFilter(0), &last, end);
    if (last && agent->state == DT_CROWDAGENT_STATE_WALKING)
        query.findPath(agent->corridor.getFirstPoly(), last, agent->npos, end, crowd.getFilter(0), polygons,
                       &length, MOST_POLYGONS);
    if (length == 0)
        return false;
    agent->targetRef = polygons[length - 1];
    query.closestPointOnPoly(agent->targetRef, end, agent->targetPos, nullptr);
    agent->corridor.setCorridor(agent->targetPos, polygons, length);
    agent->targetState = DT_CROWDAGENT_TARGET_VALID;
    return true;
}

void PeerCrowd::step(float dt)
{
    crowd.update(dt, nullptr);
}

int PeerCrowd::count() const
{
    return added;
}

wits_vec3 PeerCrowd::position(int agent)
{
    const float *at = crowd.getAgent(agent)->npos;
    return {at[0], at[1], at[2]};
}

int PeerCrowd::moving()
{
    int moving = 0;
    for (int i = 0; i < added; i++)
        moving += dtVlen(crowd.getAgent(i)->vel) > 0.1f;
    return moving;
}

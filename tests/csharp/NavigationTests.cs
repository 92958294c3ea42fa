using System;
using Wits;

static class NavigationTests
{
    static readonly Vec3 West = new Vec3(-10, 0, 0), East = new Vec3(10, 0, 0);

    /// <summary>A floor of 40 by 20 m. A wall along x = 0 leaves a gap from z = 6 to the edge.</summary>
    internal static World Yard(int threads = 1)
    {
        var world = new World(threads: threads);
        Vec3[] corners = { new Vec3(-20, 0, -10), new Vec3(-20, 0, 10), new Vec3(20, 0, 10), new Vec3(20, 0, -10) };
        world.Level.AddMesh(corners, new[] { 0, 1, 2, 0, 2, 3 });
        world.Level.AddBox(new Vec3(0, 1.5f, -2), new Vec3(0.4f, 3, 16));
        world.Bake();
        return world;
    }

    internal static void Run(World world, Func<bool> until)
    {
        for (double end = world.Time + 30; !until(); world.Step(1f / 30))
            Assert.That(world.Time < end, "it happens within 30 s");
    }

    public static void QueriesAgreeWithTheFloorPlan()
    {
        using (World world = Yard())
        {
            Navmesh navmesh = world.Navmesh;
            Spot hit;
            Assert.That(navmesh.SamplePosition(new Vec3(5, 3, 5), out hit, 4), "there is ground");
            Assert.Near(3, hit.Distance, 0.05);
            Assert.That(!navmesh.SamplePosition(new Vec3(5, 3, 5), out hit, 2), "it is too far");
            Assert.That(!navmesh.SamplePosition(East, out hit, 2, areaMask: 2), "it is masked");
            Assert.That(navmesh.Raycast(West, East, out hit), "the wall is met");
            Assert.Near(-0.7, hit.At.x, 0.2);
            Assert.That(navmesh.FindClosestEdge(new Vec3(10, 0, 8), out hit), "there is an edge");
            Assert.Near(9.5, hit.At.z, 0.2);
            WitsRandom random = Navmesh.SeedRandom(7);
            Assert.That(navmesh.RandomPosition(East, 3, ref random, out hit) && (hit.At - East).magnitude < 3.01, "it is in the circle");
            WitsHit wall;
            Assert.That(world.Level.Linecast(new Vec3(-10, 1, 0), new Vec3(10, 1, 0), out wall), "the ray hits");
            Assert.Near(9.8, wall.Distance, 0.001);

            var path = new NavmeshPath();
            Assert.That(navmesh.CalculatePath(West, East, Navmesh.AllAreas, path), "there is a path");
            Assert.Near(2 * Math.Sqrt(10 * 10 + 6.6 * 6.6), path.Length, 0.4);
            Assert.Near(0, (path.Corners[path.Corners.Count - 1].At - East).magnitude, 0.05);
            Assert.That(!navmesh.CalculatePath(West, new Vec3(90, 0, 0), Navmesh.AllAreas, path), "there is none");
            Assert.Equal(PathCause.GoalOffMesh, path.Cause);
            Assert.Equal(0, path.Corners.Count);
        }
    }

    public static void AnAgentTakesOrders()
    {
        using (World world = Yard())
        {
            Agent agent = world.AddActor(West).Agent;
            agent.Speed = 5;
            agent.SetDestination(East);
            Assert.That(agent.PathPending && agent.RemainingDistance >= 19.9, "it has an estimate at once");
            Run(world, () => world.Time > 1);
            Assert.That(agent.HasPath && !agent.PathPending, "it has a path");
            Assert.Near(5, agent.Velocity.magnitude, 0.1);
            Corner[] corners = null;
            Assert.That(agent.GetCorners(ref corners) >= 3, "the path bends");

            agent.IsStopped = true;
            Run(world, () => world.Time > 3);
            Assert.That(agent.IsStopped && agent.Velocity.magnitude < 0.01 && agent.RemainingDistance > 10, "it waits");
            agent.IsStopped = false;
            Run(world, () => agent.HasArrived);
            Assert.Equal(WitsEventType.Arrived, world.Events[0].Type);
            Assert.Near(0, (agent.NextPosition - East).magnitude, agent.StoppingDistance + 0.01);

            agent.ResetPath();
            Assert.That(agent.Warp(new Vec3(-5, 1, 2)) && !agent.HasPath, "it lands");
            Assert.Near(0, agent.NextPosition.y, 0.05);
        }
    }

    public static void ObstaclesCarveAndLinksJoin()
    {
        using (World world = Yard())
        {
            Obstacle door = world.Level.AddObstacle(new Vec3(0, 1, 8), new Vec3(0.4f, 2, 4), carving: true);
            world.Step(0.1f);
            Assert.Equal(door.Id, world.Navmesh.ExplainPath(West, East).Obstacle);
            Agent agent = world.AddActor(West).Agent;
            var path = new NavmeshPath();
            agent.CalculatePath(East, path);
            Assert.Equal(PathStatus.Partial, path.Status);

            Link link = world.Navmesh.AddLink(new Vec3(-2, 0, 0), new Vec3(2, 0, 0), bidirectional: false);
            Assert.That(link.IsOnGround && world.Navmesh.IsReachable(West, East) && !world.Navmesh.IsReachable(East, West), "it goes one way");
            agent.AutoTraverseOffMeshLink = false;
            agent.Destination = East;
            Run(world, () => agent.IsOnOffMeshLink);
            Assert.Equal(link.Id, agent.State.Link);
            agent.CompleteOffMeshLink();
            Run(world, () => agent.HasArrived);

            link.Activated = false;
            Assert.That(!world.Navmesh.IsReachable(West, East), "the link is off");
            door.Enabled = false;
            world.Step(0.1f);
            Assert.That(world.Navmesh.IsReachable(West, East), "the door is open");
        }
    }

    public static void GridsAndTerrainsAreIndexedByZThenX()
    {
        using (World world = new World(), other = new World())
        {
            world.Level.AddTerrain(new[,] { { 0, 0.5f, 1 }, { 0, 0.5f, 1 } }, new Vec3(20, 4, 6));
            ObjectDef def = ObjectDef.Default;
            def.At = new Vec3(0, 0, 20);
            world.Level.AddGrid(new byte[,] { { 0, 0, Constants.NotWalkable }, { 0, 0, 0 } }, 4, 3, def);
            world.Bake();
            other.LoadNavmesh(world.Navmesh.Save());
            Spot hit;
            Assert.That(other.Navmesh.SamplePosition(new Vec3(15, 3, 3), out hit, 0.15f), "the terrain is 3 m high there");
            Assert.That(other.Navmesh.SamplePosition(new Vec3(10, 0, 26), out hit, 0.15f), "that cell is open");
            Assert.That(!other.Navmesh.SamplePosition(new Vec3(10, 0, 22), out hit, 1), "that cell is a wall");
        }
    }
}

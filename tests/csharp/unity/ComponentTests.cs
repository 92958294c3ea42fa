using System;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Wits;

static class ComponentTests
{
    static T Place<T>(float x, float y, float z) where T : Component, new()
    {
        var thing = new GameObject();
        thing.transform.position = new Vector3(x, y, z);
        return thing.AddComponent<T>();
    }

    /// <summary>A floor of 20 by 20 m, made by scaling a square.</summary>
    static MeshFilter Floor(WitsSurface surface, float x)
    {
        var floor = Place<MeshFilter>(x, 0, 0);
        floor.transform.parent = surface.transform;
        floor.transform.lossyScale = new Vector3(10, 1, 10);
        Vector3[] corners = { new Vector3(-1, 0, -1), new Vector3(-1, 0, 1), new Vector3(1, 0, 1), new Vector3(1, 0, -1) };
        floor.sharedMesh = new Mesh { vertices = corners, triangles = new[] { 0, 1, 2, 0, 2, 3 } };
        return floor;
    }

    /// <summary>Starts what was placed in the order of execution, plays, and ends the world before its parts.</summary>
    static void Play(Action<WitsWorld> game)
    {
        var host = Place<WitsWorld>(0, 0, 0);
        Component[] scene = GameObject.Scene.OrderBy(part => part.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0).ToArray();
        try
        {
            Array.ForEach(scene, part => { part.SendMessage("Awake"); part.SendMessage("OnEnable"); });
            game(host);
        }
        finally
        {
            Array.ForEach(scene, part => { part.SendMessage("OnDisable"); part.SendMessage("OnDestroy"); });
            GameObject.Scene.Clear();
        }
    }

    static void Run(WitsWorld host, Func<bool> until)
    {
        for (double end = host.World.Time + 30; !until(); host.SendMessage("Update"))
            Assert.That(host.World.Time < end, "it happens within 30 s");
    }

    public static void AnAgentCrossesALinkOnceADoorMoves()
    {
        var surface = Place<WitsSurface>(0, 0, 0);
        Floor(surface, -11);
        Floor(surface, 11);
        Place<WitsLink>(0, 0, 0).transform.rotation = Quaternion.LookRotation(new Vector3(1, 0, 0));
        var door = Place<WitsObstacle>(6, 1, 0);
        door.size = new Vector3(1, 2, 22);
        door.carve = true;
        var walker = Place<WitsAgent>(-8, 0, 4);
        var gizmos = Place<WitsGizmos>(0, 0, 0);
        Play(host =>
        {
            WitsEventType last = WitsEventType.State;
            walker.Happened += happened => last = happened.Type;
            walker.Agent.SetDestination(new Vector3(15, 0, 0));
            Run(host, () => last == WitsEventType.Unreachable);
            door.transform.position = new Vector3(6, 1, 40);
            Run(host, () => last == WitsEventType.Arrived);
            Assert.Near(15, walker.transform.position.x, 0.6);
            Assert.Near(1, walker.transform.forward.x, 0.05);
            Assert.NoGarbage(30, () => host.Step(0.02f));
            gizmos.SendMessage("OnDrawGizmos");
            Assert.That(Gizmos.Lines > 0, "there are gizmos");

            Actor actor = walker.Actor;
            walker.SendMessage("OnDisable");
            Assert.That(!actor.Exists && walker.Agent == null, "it has left");
            host.Step(0.02f);
        });
    }

    public static void AGuardFollowsThePlayersTransform()
    {
        var terrain = Place<Terrain>(0, 0, 0);
        terrain.terrainData = new TerrainData { heightmapResolution = 5, size = new Vector3(30, 5, 20) };
        terrain.gameObject.AddComponent<WitsSurface>();
        WitsActor guard = Place<WitsActor>(5, 0, 2), player = Place<WitsActor>(200, 0, 0);
        guard.profile = "guard";
        guard.team = "red";
        guard.route = new[] { new Transform { position = new Vector3(5, 0, 2) }, new Transform { position = new Vector3(25, 0, 2) } };
        Play(host =>
        {
            Run(host, () => guard.transform.position.x > 10);
            player.transform.position = new Vector3(20, 0, 8);
            Run(host, () => player.Actor.Health < 100);
            Assert.Near(0, (guard.transform.position - new Vector3(20, 0, 8)).magnitude, 3);
        });
    }

    public static void ASurfaceTakesOnlyItsOwn()
    {
        var surface = Place<WitsSurface>(0, 0, 0);
        surface.layers = 1;
        Floor(surface, 0);
        Floor(surface, 30).gameObject.layer = 3;
        Floor(surface, 60).gameObject.AddComponent<WitsObstacle>();
        Floor(surface, 90).sharedMesh.isReadable = false;
        Floor(surface, 120).gameObject.AddComponent<WitsSurface>().area = "road";
        Play(host =>
        {
            Assert.Equal(2u, host.World.Level.Info.Objects);
            Assert.That(Debug.Said.Contains("Read/Write"), "it says what to do");
            host.EnsureBaked();
            Spot hit;
            host.World.Navmesh.SamplePosition(new Vector3(120, 0, 0), out hit, 1);
            Assert.Equal(host.World.Level.GetAreaFromName("road"), (int)hit.Area);
            surface.SendMessage("OnDisable");
            Run(host, () => !host.World.Navmesh.SamplePosition(new Vector3(), out hit, 1));
        });
    }

    public static void InspectorDefaultsAreTheLibrarys()
    {
        Floor(Place<WitsSurface>(0, 0, 0), 0);
        var agent = Place<WitsAgent>(0, 0, 0);
        Play(host =>
        {
            Assert.Equal(AgentDef.Default.Speed, agent.Agent.Speed);
            Assert.Equal(AgentDef.Default.StoppingDistance, agent.Agent.StoppingDistance);
            Assert.Equal(BakeDef.Default.Step, host.World.Navmesh.Def.Step);
            Assert.Equal(BakeDef.Default.Slope, host.World.Navmesh.Def.Slope);
            Assert.Equal(ActorDef.Default.Radius, agent.Actor.Radius);
        });
    }
}

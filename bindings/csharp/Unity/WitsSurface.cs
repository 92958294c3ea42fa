using System.Collections.Generic;
using UnityEngine;

namespace Wits
{
    /// <summary>Adds the meshes and terrains at and below it to the level, as they stand when it is enabled.</summary>
    [AddComponentMenu("Wits/Surface"), DefaultExecutionOrder(-90)]
    public sealed class WitsSurface : WitsPart
    {
        public LayerMask layers = -1;
        [Tooltip("Empty is the plain ground.")] public string area = "";
        [Tooltip("What a metre of that area costs a path.")] public float cost = 1;
        [Tooltip("Off, it blocks, and no one stands on it.")] public bool walkable = true;

        readonly List<ulong> objects = new List<ulong>();

        internal override void Join(WitsWorld host)
        {
            Level level = host.World.Level;
            if (area != "")
                level.SetAreaCost(area, cost);
            foreach (MeshFilter filter in GetComponentsInChildren<MeshFilter>())
            {
                Mesh mesh = filter.sharedMesh;
                if (mesh == null || !Takes(filter))
                    continue;
                if (!mesh.isReadable)
                {
                    Debug.LogError($"wits leaves out the mesh {mesh.name}: turn on Read/Write in its import settings.", filter);
                    continue;
                }
                ObjectDef def = DefOf(filter);
                def.Rotation = filter.transform.rotation;
                def.Scale = filter.transform.lossyScale;
                objects.Add(level.AddMesh(mesh.vertices, mesh.triangles, def));
            }
            foreach (Terrain terrain in GetComponentsInChildren<Terrain>())
            {
                TerrainData data = terrain.terrainData;
                if (data != null && Takes(terrain))
                    objects.Add(level.AddTerrain(data.GetHeights(0, 0, data.heightmapResolution, data.heightmapResolution), data.size, DefOf(terrain)));
            }
        }

        internal override void Leave(World world)
        {
            foreach (ulong id in objects)
                world.Level.RemoveObject(id);
            objects.Clear();
        }

        /// <summary>What lies under an actor, an obstacle or a nearer surface belongs to that.</summary>
        bool Takes(Component source) =>
            (layers.value & (1 << source.gameObject.layer)) != 0 && source.GetComponentInParent<WitsSurface>() == this &&
            source.GetComponentInParent<WitsActor>() == null && source.GetComponentInParent<WitsObstacle>() == null;

        ObjectDef DefOf(Component source)
        {
            ObjectDef def = ObjectDef.Default;
            def.At = source.transform.position;
            def.Layer = (uint)source.gameObject.layer;
            def.Area = area;
            def.Walkable = walkable;
            return def;
        }
    }
}

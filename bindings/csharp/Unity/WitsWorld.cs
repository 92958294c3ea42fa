using System;
using System.Collections.Generic;
using UnityEngine;

namespace Wits
{
    /// <summary>Owns the scene's world, and steps it before other scripts update.</summary>
    [AddComponentMenu("Wits/World"), DefaultExecutionOrder(-100), DisallowMultipleComponent]
    public sealed class WitsWorld : MonoBehaviour
    {
        [Serializable]
        public sealed class AgentType
        {
            public string name = "";
            public float radius = 0.5f, height = 2, maxSlope = 45, stepHeight = 0.4f, dropHeight, jumpDistance;
        }

        public int seed = 1;
        [Min(1)] public int threads = 1;
        [Tooltip("Each gets a navmesh, baked from the surfaces.")] public AgentType[] agentTypes = { new AgentType() };
        [Tooltip("Files from `wits bake`, renamed to .bytes, in place of a bake.")] public TextAsset[] navmeshes = { };
        [Tooltip("A file from `wits pack`, renamed to .bytes.")] public TextAsset profiles;
        [Tooltip("Off, the game calls Step.")] public bool stepInUpdate = true;

        readonly List<WitsPart> parts = new List<WitsPart>();
        bool baked;

        public static WitsWorld Current { get; private set; }
        public World World { get; private set; }

        /// <summary>Each event of a step, once the transforms have moved.</summary>
        public event Action<WitsEvent> Happened;

        void Awake()
        {
            if (Current != null)
                throw new InvalidOperationException("There is a Wits World already.");
            World = new World(unchecked((ulong)seed), threads);
            Current = this;
            if (profiles != null)
                World.LoadProfiles(profiles.bytes);
        }

        void OnDestroy()
        {
            World?.Dispose();
            if (Current == this)
                Current = null;
        }

        void Update()
        {
            if (stepInUpdate && World != null)
                Step(Time.deltaTime);
        }

        public void Step(float deltaTime)
        {
            EnsureBaked();
            foreach (WitsPart part in parts)
                part.BeforeStep(deltaTime);
            World.Step(deltaTime);
            foreach (WitsPart part in parts)
                part.AfterStep();
            foreach (WitsEvent happened in World.Events)
            {
                Happened?.Invoke(happened);
                if (World.IsDisposed)
                    return;
                (World.GetActor(happened.Actor)?.Owner as WitsActor)?.Tell(happened);
            }
        }

        /// <summary>The bake waits for the first thing that needs ground, so that all the scene's surfaces are in.</summary>
        public void EnsureBaked()
        {
            if (baked || (navmeshes.Length == 0 && World.Level.Info.Objects == 0))
                return;
            baked = true;
            foreach (TextAsset navmesh in navmeshes)
                World.LoadNavmesh(navmesh.bytes);
            if (navmeshes.Length == 0 && agentTypes.Length > 0)
                World.Bake(Array.ConvertAll(agentTypes, DefOf));
        }

        internal void Add(WitsPart part) => parts.Add(part);
        internal void Remove(WitsPart part) => parts.Remove(part);

        static BakeDef DefOf(AgentType type)
        {
            BakeDef def = BakeDef.Default;
            def.Name = type.name;
            def.Radius = type.radius;
            def.Height = type.height;
            def.Slope = type.maxSlope;
            def.Step = type.stepHeight;
            def.DropHeight = type.dropHeight;
            def.JumpDistance = type.jumpDistance;
            return def;
        }
    }
}

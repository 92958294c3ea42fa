using System;
using UnityEngine;

namespace Wits
{
    /// <summary>A body in the world: the player, whom the game moves, or a character, whom its profile does.</summary>
    [AddComponentMenu("Wits/Actor"), DefaultExecutionOrder(-70), DisallowMultipleComponent]
    public class WitsActor : WitsPart
    {
        [Tooltip("A ready character such as guard, or one of the world's profiles.")] public string profile = "";
        public string team = "";
        public float radius = 0.5f, height = 2;
        public bool player;
        [Tooltip("For a character that patrols.")] public Transform[] route = { };

        /// <summary>Null while this is disabled. Each enabling makes a new one.</summary>
        public Actor Actor { get; private set; }

        /// <summary>Its own events.</summary>
        public event Action<WitsEvent> Happened;

        internal override void Join(WitsWorld host)
        {
            host.EnsureBaked();
            ActorDef def = ActorDef.Default;
            def.Profile = profile;
            def.Team = team;
            def.Radius = radius;
            def.Height = height;
            def.Player = player;
            def.At = transform.position;
            def.Facing = transform.forward;
            def.Layer = (uint)gameObject.layer;
            Actor = host.World.AddActor(def);
            Actor.Owner = this;
            try
            {
                Equip();
            }
            catch
            {
                Leave(host.World);
                throw;
            }
        }

        internal virtual void Equip()
        {
            if (route.Length > 0)
                Actor.Character.SetRoute(Array.ConvertAll(route, point => point.position));
        }

        internal override void Leave(World world)
        {
            if (Actor.Exists)
                Actor.Destroy();
            Actor = null;
        }

        internal override void BeforeStep(float deltaTime)
        {
            if (Actor.Exists)
                Actor.Report(transform.position, transform.forward, deltaTime);
        }

        internal override void AfterStep()
        {
            if (!Actor.Exists)
                return;
            WitsPose pose = Actor.Pose;
            if (Actor.IsMovedByWits)
                transform.position = pose.At;
            if (Actor.IsTurnedByWits)
                transform.rotation = Quaternion.LookRotation(pose.Facing);
        }

        internal void Tell(WitsEvent happened) => Happened?.Invoke(happened);
    }
}

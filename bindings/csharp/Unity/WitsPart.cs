using System;
using UnityEngine;

namespace Wits
{
    /// <summary>Is in the world while it is enabled. Its fields are read when it is enabled.</summary>
    public abstract class WitsPart : MonoBehaviour
    {
        WitsWorld host;

        protected void OnEnable()
        {
            if (WitsWorld.Current == null)
                throw new InvalidOperationException($"{name} needs a Wits World in the scene.");
            Join(WitsWorld.Current);
            host = WitsWorld.Current;
            host.Add(this);
        }

        protected void OnDisable()
        {
            // When a scene ends, the world may go first.
            if (host != null && !host.World.IsDisposed)
            {
                host.Remove(this);
                Leave(host.World);
            }
            host = null;
        }

        internal abstract void Join(WitsWorld host);
        internal abstract void Leave(World world);

        internal virtual void BeforeStep(float deltaTime)
        {
        }

        internal virtual void AfterStep()
        {
        }
    }
}

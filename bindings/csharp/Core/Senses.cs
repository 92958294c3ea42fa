using System;
using Wits.Interop;
using static Wits.Interop.Checked;

namespace Wits
{
    /// <summary>What an actor sees, hears, feels and remembers. A sense is null if the actor lacks it.</summary>
    public sealed unsafe class Senses
    {
        readonly Actor actor;

        internal Senses(Actor actor)
        {
            this.actor = actor;
        }

        IntPtr World => actor.World.Handle;
        ulong Id => actor.Id;

        public SightDef? Sight
        {
            get
            {
                var def = SightDef.Default;
                Error error;
                return Given(Native.wits_actor_get_sight(World, Id, &def, &error), &error, def);
            }
            set { var def = value.GetValueOrDefault(); wits_actor_set_sight(World, Id, value.HasValue ? &def : null); }
        }

        public HearingDef? Hearing
        {
            get
            {
                var def = HearingDef.Default;
                Error error;
                return Given(Native.wits_actor_get_hearing(World, Id, &def, &error), &error, def);
            }
            set { var def = value.GetValueOrDefault(); wits_actor_set_hearing(World, Id, value.HasValue ? &def : null); }
        }

        public TouchDef? Touch
        {
            get
            {
                var def = TouchDef.Default;
                Error error;
                return Given(Native.wits_actor_get_touch(World, Id, &def, &error), &error, def);
            }
            set { var def = value.GetValueOrDefault(); wits_actor_set_touch(World, Id, value.HasValue ? &def : null); }
        }

        public PollDef? Poll
        {
            get
            {
                var def = PollDef.Default;
                Error error;
                return Given(Native.wits_actor_get_poll(World, Id, &def, &error), &error, def);
            }
            set { var def = value.GetValueOrDefault(); wits_actor_set_poll(World, Id, value.HasValue ? &def : null); }
        }

        /// <summary>The noise that it makes as it moves.</summary>
        public FootstepsDef? Footsteps
        {
            get
            {
                var def = FootstepsDef.Default;
                Error error;
                return Given(Native.wits_actor_get_footsteps(World, Id, &def, &error), &error, def);
            }
            set { var def = value.GetValueOrDefault(); wits_actor_set_footsteps(World, Id, value.HasValue ? &def : null); }
        }

        /// <summary>Null stands for the defaults.</summary>
        public MemoryDef? Memory
        {
            get
            {
                var def = MemoryDef.Default;
                Error error;
                return Given(Native.wits_actor_get_memory(World, Id, &def, &error), &error, def);
            }
            set { var def = value.GetValueOrDefault(); wits_actor_set_memory(World, Id, value.HasValue ? &def : null); }
        }

        /// <summary>Whether it has spotted the target, and not lost it.</summary>
        public bool CanSee(Actor target) => wits_actor_sees(World, Id, actor.World.IdOf(target));

        /// <summary>The spotted enemy of the highest threat.</summary>
        public bool TryGetThreat(out Percept threat)
        {
            threat = default(Percept);
            fixed (Percept* found = &threat)
                return wits_actor_threat(World, Id, found);
        }

        /// <summary>The latest fresh sound since <see cref="HandleSounds"/>, other than an ally's footsteps.</summary>
        public bool TryGetNewSound(out Percept sound)
        {
            sound = default(Percept);
            fixed (Percept* found = &sound)
                return wits_actor_new_sound(World, Id, found);
        }

        public void HandleSounds() => wits_actor_handle_sounds(World, Id);

        /// <summary>Where the target was last known to be, and how sure that is.</summary>
        public bool TryRecall(Actor target, out WitsMemory memory)
        {
            memory = default(WitsMemory);
            fixed (WitsMemory* found = &memory)
                return wits_actor_recall(World, Id, actor.World.IdOf(target), null, found);
        }

        /// <summary>With null it forgets everything.</summary>
        public void Forget(Actor target) => wits_actor_forget(World, Id, MemoryKind.Any, actor.World.IdOf(target), null);

        /// <summary>Of one sense or all, and of those with one of the tags. The array is replaced if it is too short.</summary>
        public int GetPercepts(ref Percept[] percepts, Sense? sense = null, string tags = null)
        {
            uint count, mask = sense.HasValue ? 1u << (int)sense.Value : Constants.AllSenses;
            do
            {
                fixed (Percept* items = percepts)
                    wits_actor_percepts(World, Id, mask, tags, items, Buffers.Length(percepts), &count);
            } while (Buffers.Grow(ref percepts, count));
            return (int)count;
        }

        /// <summary>Those with at least that confidence. The array is replaced if it is too short.</summary>
        public int GetMemories(ref WitsMemory[] memories, float confidence = Constants.MemorySure)
        {
            uint count;
            do
            {
                fixed (WitsMemory* items = memories)
                    wits_actor_memories(World, Id, MemoryKind.Any, confidence, items, Buffers.Length(memories), &count);
            } while (Buffers.Grow(ref memories, count));
            return (int)count;
        }

        /// <summary>A contact that the game's physics found.</summary>
        public void ReportContact(Contact contact) => wits_actor_report_contact(World, Id, contact);

        /// <summary>Whether it would see the target now, and why.</summary>
        public Explanation ExplainSight(Actor target)
        {
            Explanation explanation = Explanation.Default;
            wits_actor_explain_sight(World, Id, actor.World.IdOf(target), &explanation);
            return explanation;
        }

        /// <summary>The same for a sound, which is not made.</summary>
        public Explanation ExplainHearing(Noise noise)
        {
            Explanation explanation = Explanation.Default;
            wits_actor_explain_hearing(World, Id, noise, &explanation);
            return explanation;
        }

        static T? Given<T>(Status status, Error* error, T def) where T : struct => WitsException.Has(status, error) ? def : (T?)null;
    }
}

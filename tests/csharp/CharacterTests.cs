using System;
using Wits;
using static NavigationTests;

static class CharacterTests
{
    const string Doorman = @"{behaviors: {doorman: {blackboard: {visits: 0}, machine: {states: {
        stand: {transitions: [{if: bell, to: greet}]}, greet: {do: wave, transitions: [{to: stand}]}}}}}}";

    public static void SensesSeeHearAndRemember()
    {
        using (World world = Yard())
        {
            Actor watcher = world.AddActor(new Vec3(-5, 0, -5), team: "red"), thief = world.AddActor(new Vec3(-5, 0, 2), team: "blue");
            Senses senses = watcher.Senses;
            Assert.Equal(null, senses.Sight);
            watcher.Forward = new Vec3(0.6f, 0, 0.8f);
            senses.Sight = SightDef.Default;
            watcher.Configure("{hearing: {range: 25}}");
            Assert.Equal(25, senses.Hearing.Value.Range);
            Run(world, () => senses.CanSee(thief));
            Percept percept;
            Assert.That(senses.TryGetThreat(out percept) && world.GetActor(percept.Target) == thief, "the thief is the threat");

            thief.Warp(new Vec3(3, 0, 2));
            Run(world, () => !senses.CanSee(thief));
            Assert.Equal(Verdict.UnsensedBlocked, senses.ExplainSight(thief).Verdict);
            WitsMemory memory;
            Assert.That(senses.TryRecall(thief, out memory), "it remembers");
            Assert.Near(-5, memory.At.x, 0.01);
            senses.Forget(thief);
            Assert.That(!senses.TryRecall(thief, out memory), "it has forgotten");

            world.MakeNoise(new Vec3(-8, 0, -5), SoundKind.Explosion);
            Run(world, () => senses.TryGetNewSound(out percept));
            Percept[] sounds = null;
            Assert.Equal(1, senses.GetPercepts(ref sounds, Sense.Hearing));
            Assert.Equal(SoundKind.Explosion, (SoundKind)sounds[0].Kind);

            world.SetRayCaster((sense, ray) => 1);
            Run(world, () => senses.CanSee(thief));
            senses.Sight = null;
            Assert.Equal(Verdict.UnsensedNoSense, senses.ExplainSight(thief).Verdict);
        }
    }

    public static void AGuardChasesAndStrikes()
    {
        using (World world = Yard())
        {
            Actor guard = world.AddActor(new Vec3(-18, 0, 0), "guard", "red"), thief = world.AddActor(new Vec3(-4, 0, 8), team: "blue");
            guard.Character.SetRoute(new Vec3(-18, 0, 0), new Vec3(-4, 0, 0));
            guard.Character["damage"] = 30;
            Run(world, () => guard.Character.State == "chase");
            Assert.Equal(thief, guard.Character.Target);
            bool told = false;
            foreach (WitsEvent happened in world.Events)
                told |= happened.Type == WitsEventType.State && world.Word(happened.Name) == "chase" && world.Word(happened.Why) != "";
            Assert.That(told, "an event says why");
            Run(world, () => thief.Health < 100);
            Assert.Equal(70, thief.Health);
        }
    }

    public static void TheGameAddsConditionsActionsAndListeners()
    {
        using (var world = new World())
        {
            bool rung = false;
            world.BindCondition("bell", (actor, call) => rung ? 1 : 0);
            world.BindAction("wave", (actor, call) => { actor.Character["visits"]++; rung = false; return Outcome.Success; });
            world.BindListener("ring", signal => rung = signal.Data == 7);
            ListenerDef listener = ListenerDef.Default;
            listener.Signal = "visitor";
            listener.Callback = "ring";
            world.AddListener(listener);
            world.ReadProfiles(Doorman);
            Character doorman = world.AddActor(new Vec3()).Character;
            doorman.Behavior = "doorman";
            GC.Collect();

            world.Send("visitor", new Signal { Data = 7 });
            Run(world, () => world.Time > 2);
            Assert.Equal(1, doorman["visits"]);
            Assert.NoGarbage(30, () => { world.Send("visitor", new Signal { Data = 7 }); world.Step(0.1f); });
            Assert.That(doorman["visits"] > 10, "the callbacks ran meanwhile");

            world.BindCondition("bell", (actor, call) => { world.Dispose(); return 0; });
            Assert.Throws<InvalidOperationException>(() => Run(world, () => false), "inside one of its callbacks");
            world.BindCondition("bell", null);
            world.Step(1);
        }
    }

    public static void AFrameMakesNoGarbage()
    {
        using (World world = Yard(threads: 2))
        using (var drawing = new Drawing())
        {
            Actor player = world.AddActor(new Vec3(-10, 0, 0), team: "blue"), guard = world.AddActor(new Vec3(-10, 0, -6), "guard", "red");
            Agent walker = world.AddActor(new Vec3(10, 0, 0)).Agent;
            Obstacle cart = world.Level.AddObstacle(new Vec3(5, 1, 0), new Vec3(1, 2, 1));
            var path = new NavmeshPath();
            Percept[] percepts = null;
            byte[] start = null, snapshot = null;
            int length = world.Snapshot(ref start), frame = 0, letters = 0;
            Assert.NoGarbage(200, () =>
            {
                if (frame++ % 200 == 0)
                    world.Restore(start, length);
                player.Report(new Vec3(-10 + (float)world.Time, 0, 0), new Vec3(1, 0, 0), 0.03f);
                cart.Position = new Vec3(5, 1, (float)world.Time);
                walker.Speed = 4;
                walker.SetDestination(player.Position);
                world.Step(0.03f);
                foreach (WitsEvent happened in world.Events)
                    letters += world.Word(happened.Why).Length + world.GetActor(happened.Actor).Character.State.Length;
                Spot hit;
                world.Navmesh.SamplePosition(new Vec3(0, 99, 0), out hit, walker.RemainingDistance);
                walker.CalculatePath(guard.Position, path);
                guard.Senses.GetPercepts(ref percepts, tags: "thief");
                guard.Character["damage"] = guard.Senses.Sight.Value.Range;
                world.Snapshot(ref snapshot);
                drawing.Clear(1u << (int)Layer.States);
                world.Draw(drawing);
                foreach (WitsLabel label in drawing.GetLabels())
                    letters += label.Text.Length;
            });
            Assert.That(letters > 0 && player.Health < 100, "things happened");
        }
    }
}

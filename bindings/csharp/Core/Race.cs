using System;
using System.Collections.Generic;
using Wits.Interop;
using static Wits.Interop.Checked;

namespace Wits
{
    /// <summary>Cars on a track, with their drivers, standings and the rubber band. It needs no world.</summary>
    public sealed unsafe class Race : NativeObject
    {
        readonly List<Car> cars = new List<Car>();
        RaceEvent[] events = new RaceEvent[64];
        int eventCount;

        /// <summary>It keeps a copy of the track.</summary>
        public Race(Track track, RaceDef? def = null)
        {
            RaceDef given = def ?? RaceDef.Default;
            IntPtr race;
            wits_race_create(null, track.Handle, &given, &race);
            Handle = race;
        }

        Race(IntPtr race)
        {
            Handle = race;
        }

        internal override void Destroy() => wits_race_destroy(Handle);

        public RaceDef Def
        {
            get { var def = RaceDef.Default; wits_race_get_def(Handle, &def); return def; }
            set { wits_race_set_def(Handle, &value); }
        }

        /// <summary>Puts a car on the next place of the grid.</summary>
        public Car AddCar(CarDef? car = null, DriverDef? driver = null)
        {
            CarDef givenCar = car ?? CarDef.Default;
            DriverDef givenDriver = driver ?? DriverDef.Default;
            uint index;
            wits_race_add_car(Handle, &givenCar, &givenDriver, &index);
            return GetCar((int)index);
        }

        public int CarCount => (int)wits_race_car_count(Handle);

        /// <summary>Cars are numbered from 0, as they were added.</summary>
        public Car GetCar(int index)
        {
            Buffers.Index(index, CarCount);
            while (cars.Count <= index)
                cars.Add(new Car(this, (uint)cars.Count));
            return cars[index];
        }

        public void Step(float deltaTime)
        {
            wits_race_step(Handle, deltaTime);
            uint count;
            RaceEvent* published = wits_race_events(Handle, &count, null);
            Buffers.Grow(ref events, count);
            for (eventCount = 0; eventCount < count; eventCount++)
                events[eventCount] = published[eventCount];
        }

        /// <summary>Those of the last step.</summary>
        public Items<RaceEvent> Events => new Items<RaceEvent>(events, eventCount);
        public double Time => wits_race_time(Handle);
        public bool IsOver => wits_race_is_over(Handle);
        public ulong Hash => wits_race_hash(Handle);

        /// <summary>Scales the rubber band, by 0 to 1, between two distances along the lap.</summary>
        public void SetBandSection(float from, float to, float scale) => wits_race_set_band_section(Handle, from, to, scale);

        public void Draw(Drawing drawing) => wits_race_draw(Handle, drawing.Handle);

        /// <summary>The whole race, with its track.</summary>
        public byte[] Save() => Buffers.Save((buffer, capacity, size) => wits_race_save(Handle, buffer, capacity, size));

        public static Race Load(byte[] bytes)
        {
            IntPtr race;
            fixed (byte* buffer = bytes)
                wits_race_load(null, buffer, Buffers.Length(bytes), &race);
            return new Race(race);
        }

        /// <summary>Only what steps change, for rollback. It gives the length, and replaces an array that is too short.</summary>
        public int Snapshot(ref byte[] buffer)
        {
            ulong size;
            Error error;
            Status status;
            do
            {
                fixed (byte* bytes = buffer)
                    status = Native.wits_race_snapshot(Handle, bytes, Buffers.Length(buffer), &size, &error);
            } while (Buffers.Retry(status, &error, ref buffer, size));
            return (int)size;
        }

        public void Restore(byte[] buffer, int length)
        {
            fixed (byte* bytes = buffer)
                wits_race_restore(Handle, bytes, Buffers.Count(buffer, length));
            eventCount = 0;
        }
    }
}

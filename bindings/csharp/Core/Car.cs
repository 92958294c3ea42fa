using static Wits.Interop.Checked;

namespace Wits
{
    /// <summary>One car of a race, and its driver.</summary>
    public sealed unsafe class Car
    {
        readonly Race race;
        readonly uint index;

        internal Car(Race race, uint index)
        {
            this.race = race;
            this.index = index;
        }

        /// <summary>What events call it.</summary>
        public int Index => (int)index;

        public CarDef Def
        {
            get { var def = CarDef.Default; wits_race_get_car(race.Handle, index, &def, null); return def; }
            set { wits_race_set_car(race.Handle, index, &value, null); }
        }

        public DriverDef Driver
        {
            get { var def = DriverDef.Default; wits_race_get_car(race.Handle, index, null, &def); return def; }
            set { wits_race_set_car(race.Handle, index, null, &value); }
        }

        /// <summary>Set it before each step for a car that the game's physics moves.</summary>
        public CarBody Body
        {
            get { CarBody body; wits_race_get_bodies(race.Handle, index, &body, 1); return body; }
            set { wits_race_set_bodies(race.Handle, index, &value, 1); }
        }

        /// <summary>What its driver chose, or what a person chooses for a manual one. Steering is positive from +x towards +z.</summary>
        public CarControls Controls
        {
            get { CarControls controls; wits_race_get_controls(race.Handle, index, &controls, 1); return controls; }
            set { wits_race_set_controls(race.Handle, index, &value); }
        }

        public Standing Standing
        {
            get { var standing = Standing.Default; wits_race_get_standing(race.Handle, index, &standing); return standing; }
        }

        public void Retire() => wits_race_retire(race.Handle, index);
    }
}

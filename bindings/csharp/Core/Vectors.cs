// In Unity, Vec3 and Quat are its own Vector3 and Quaternion, which have the same layout.
#if !UNITY_5_3_OR_NEWER
using System;
using System.Runtime.InteropServices;

namespace Wits
{
    /// <summary>A point or a direction, in metres, with y up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vec3
    {
        public float x, y, z;

        public Vec3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);
        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vec3 operator *(Vec3 a, float factor) => new Vec3(a.x * factor, a.y * factor, a.z * factor);
        public override string ToString() => FormattableString.Invariant($"({x:0.###}, {y:0.###}, {z:0.###})");
    }

    /// <summary>A rotation, as a unit quaternion. All zeros counts as no rotation.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Quat
    {
        public float x, y, z, w;

        public Quat(float x, float y, float z, float w)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.w = w;
        }
    }
}
#endif

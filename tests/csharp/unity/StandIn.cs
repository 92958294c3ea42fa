// As much of Unity's API as the components use, so that they compile and can be driven. It is not Unity: objects
// turn only about y, and a parent does not move its children.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 one => new Vector3(1, 1, 1);
        public float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float b) => new Vector3(a.x * b, a.y * b, a.z * b);
        public static bool operator ==(Vector3 a, Vector3 b) => (a - b).magnitude < 1e-5f;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
        public override bool Equals(object other) => base.Equals(other);
        public override int GetHashCode() => base.GetHashCode();
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public static Quaternion LookRotation(Vector3 forward)
        {
            double half = Math.Atan2(forward.x, forward.z) / 2;
            return new Quaternion { y = (float)Math.Sin(half), w = (float)Math.Cos(half) };
        }

        public static Vector3 operator *(Quaternion turn, Vector3 point)
        {
            float sine = 2 * turn.y * turn.w, cosine = 1 - 2 * turn.y * turn.y;
            return new Vector3(cosine * point.x + sine * point.z, point.y, cosine * point.z - sine * point.x);
        }
    }

    public struct Color { }

    public struct Color32
    {
        public Color32(byte r, byte g, byte b, byte a) { }
        public static implicit operator Color(Color32 color) => new Color();
    }

    public struct LayerMask
    {
        public int value;
        public static implicit operator LayerMask(int mask) => new LayerMask { value = mask };
    }

    public class Object { public string name = "thing"; }
    public class TextAsset : Object { public byte[] bytes; }
    public class Mesh : Object { public bool isReadable = true; public Vector3[] vertices; public int[] triangles; }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class Terrain : Component { public TerrainData terrainData; }

    public class TerrainData : Object
    {
        public int heightmapResolution;
        public Vector3 size;
        public float[,] GetHeights(int x, int y, int width, int height) => new float[height, width];
    }

    public class GameObject : Object
    {
        internal static readonly List<Component> Scene = new List<Component>();
        public int layer;
        public readonly Transform transform = new Transform();

        public T AddComponent<T>() where T : Component, new()
        {
            var component = new T { gameObject = this };
            Scene.Add(component);
            return component;
        }
    }

    public class Transform
    {
        public Transform parent;
        public Vector3 position, lossyScale = Vector3.one;
        public Quaternion rotation = new Quaternion { w = 1 };
        public Vector3 forward => rotation * new Vector3(0, 0, 1);
        public Vector3 TransformPoint(Vector3 point) => position + rotation * Vector3.Scale(point, lossyScale);
        public bool IsChildOf(Transform other) => this == other || (parent != null && parent.IsChildOf(other));
    }

    public class Component : Object
    {
        public GameObject gameObject;
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() where T : Component => GameObject.Scene.OfType<T>().FirstOrDefault(other => other.transform == transform);
        public T[] GetComponentsInChildren<T>() where T : Component => GameObject.Scene.OfType<T>().Where(other => other.transform.IsChildOf(transform)).ToArray();
        public T GetComponentInParent<T>() where T : Component => GameObject.Scene.OfType<T>().LastOrDefault(other => transform.IsChildOf(other.transform));

        public void SendMessage(string method) => GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);
    }

    public class MonoBehaviour : Component { }
    public static class Time { public static float deltaTime = 1f / 30; }
    public static class Mathf { public static float Abs(float value) => Math.Abs(value); }

    public static class Debug
    {
        internal static string Said;
        public static void Log(object message) => Said = message.ToString();
        public static void LogError(object message, Object context) => Log(message);
    }

    public static class Gizmos
    {
        internal static int Lines;
        public static Color color;
        public static void DrawLine(Vector3 from, Vector3 to) => Lines++;
    }

    public class AddComponentMenu : Attribute { public AddComponentMenu(string path) { } }
    public class DefaultExecutionOrder : Attribute { public int order; public DefaultExecutionOrder(int order) { this.order = order; } }
    public class DisallowMultipleComponent : Attribute { }
    public class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
}

namespace UnityEditor
{
    public static class Handles { public static void Label(UnityEngine.Vector3 position, string text) { } }
}

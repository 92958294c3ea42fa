using UnityEngine;

namespace Wits
{
    /// <summary>Draws the world's debug view as gizmos, while the game runs.</summary>
    [AddComponentMenu("Wits/Gizmos")]
    public sealed class WitsGizmos : MonoBehaviour
    {
        public Layer[] layers = { Layer.Navmesh, Layer.Links, Layer.Obstacles, Layer.Paths, Layer.Sight, Layer.States };
        [Tooltip("Draws the path and the senses of this one alone.")] public WitsActor selected;

        Drawing drawing;

        void OnDrawGizmos()
        {
            if (WitsWorld.Current == null)
                return;
            uint mask = 0;
            foreach (Layer layer in layers)
                mask |= 1u << (int)layer;
            drawing = drawing ?? new Drawing();
            drawing.Clear(mask);
            WitsWorld.Current.World.Draw(drawing, selected == null ? null : selected.Actor);

            // Gizmos have no filled triangles.
            foreach (Triangle triangle in drawing.GetTriangles())
            {
                Gizmos.color = ColorOf(triangle.Color);
                Gizmos.DrawLine(triangle.A, triangle.B);
                Gizmos.DrawLine(triangle.B, triangle.C);
                Gizmos.DrawLine(triangle.C, triangle.A);
            }
            foreach (Line line in drawing.GetLines())
            {
                Gizmos.color = ColorOf(line.Color);
                Gizmos.DrawLine(line.From, line.To);
            }
#if UNITY_EDITOR
            foreach (WitsLabel label in drawing.GetLabels())
                UnityEditor.Handles.Label(label.At, label.Text);
#endif
        }

        void OnDestroy() => drawing?.Dispose();

        static Color ColorOf(uint rgba) => unchecked(new Color32((byte)(rgba >> 24), (byte)(rgba >> 16), (byte)(rgba >> 8), (byte)rgba));
    }
}

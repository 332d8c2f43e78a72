using System;
using System.Collections.Generic;
using System.Linq;

namespace Atlasd {
    /// <summary>A sprite as Unity's packers get it, in texels of its source texture.</summary>
    public sealed class SpriteShape {
        public int X, Y, Width, Height;
        public float[] Vertices; // x, y pairs
        public int[] Triangles;
    }

    /// <summary>The values of Unity's PackTransform.</summary>
    public enum Flip { None, Horizontal, Vertical, Both }

    /// <summary>Where the corner of a sprite's rect goes, once the sprite is flipped within that rect.</summary>
    public struct SpritePlace {
        public int X, Y, Page;
        public Flip Flip;
    }

    /// <summary>
    /// Translates between a Sprite Atlas and the "layout" method. Unity's y points up and the daemon's down, yet
    /// nothing is converted: the mirror image of a layout of mirrored shapes is a layout, with the same flips.
    /// </summary>
    public sealed class SpriteLayout {
        // A rect is its mesh's bounds with the corner and the size each made whole.
        const float RoundingSlack = 2;
        static readonly string[] Turns = { "none", "flip_horizontal", "flip_vertical", "rotate_180" };

        public int Padding, MaxSize;
        public bool Tight, Rotate;

        public SpritePlace[] Arrange(Client client, IEnumerable<SpriteShape> sprites) {
            var request = new Map {
                ["shapes"] = sprites.Select(Describe).ToArray(),
                ["padding"] = Tight ? Padding : 0,
                ["max_size"] = MaxSize,
                ["pot"] = true, // Unity rounds its pages up, so this is the area that counts
                ["rotate"] = Tight && Rotate,
                ["turns"] = "flips",
            };
            return client.Call("layout", request)["placements"].Items.Select(place => new SpritePlace {
                X = place["x"].Int, Y = place["y"].Int, Page = place["page"].Int,
                Flip = (Flip)Array.IndexOf(Turns, place["turn"].Text),
            }).ToArray();
        }

        // Unity's own packers count a margin as part of each sprite, and Unity may move sprites inward by it. So
        // each box is larger than its rect by the padding, which leaves that much spare at a page's top and right.
        // Between rectangles, that margin is the padding. A mesh is centred in its box, for flips to keep it there.
        Map Describe(SpriteShape sprite) {
            int width = Math.Max(sprite.Width, 1), height = Math.Max(sprite.Height, 1);
            int margin = Tight ? (Padding + 1) / 2 * 2 : Padding;
            var shape = new Map { ["width"] = width + margin, ["height"] = height + margin };
            if (!Tight)
                return shape;
            float[] corners = { 0, 0, width, 0, width, height, 0, height };
            bool meshed = MeshSpansRect(sprite);
            shape["vertices"] = (meshed ? MeshInRect(sprite) : corners).Select(at => at + margin / 2).ToArray();
            shape["triangles"] = meshed ? sprite.Triangles : new[] { 0, 1, 2, 0, 2, 3 };
            shape["rotate"] = meshed;
            return shape;
        }

        static IEnumerable<float> MeshInRect(SpriteShape sprite) => sprite.Vertices.Select(
            (at, i) => i % 2 == 0 ? Clamp(at - sprite.X, sprite.Width) : Clamp(at - sprite.Y, sprite.Height));

        static float Clamp(float at, int size) => Math.Min(Math.Max(at, 0), size);

        // The units of Unity's vertices are not documented. A mesh that does not bear out our reading of them is
        // packed as its rect, which wastes room but cannot overlap.
        static bool MeshSpansRect(SpriteShape sprite) =>
            sprite.Triangles.Length > 0 && sprite.Vertices.Length > 0 &&
            Spans(sprite.Vertices.Where((_, i) => i % 2 == 0), sprite.X, sprite.Width) &&
            Spans(sprite.Vertices.Where((_, i) => i % 2 == 1), sprite.Y, sprite.Height);

        static bool Spans(IEnumerable<float> values, int start, int size) =>
            Math.Abs(values.Min() - start) < RoundingSlack && Math.Abs(values.Max() - start - size) < RoundingSlack;
    }
}

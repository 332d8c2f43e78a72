using System.Collections;
using System.Collections.Generic;

namespace UnityEngine {
    // docs: Object.hideFlags, HideFlags.HideAndDontSave, and the inherited members of ScriptablePacker
    public class Object {
        public string name { get; set; }
        public HideFlags hideFlags { get; set; }
        public static void DestroyImmediate(Object obj) => Stage.Note("destroy");
    }
    public enum HideFlags { None, HideAndDontSave }

    // ScriptableObject.bindings.cs
    public class ScriptableObject : Object {
        public static T CreateInstance<T>() where T : ScriptableObject => System.Activator.CreateInstance<T>();
    }

    // docs: Texture2D.LoadImage, for the constructor. Sprite: its use in SpritePackerWindow.cs
    public class Texture : Object {}
    public sealed class Texture2D : Texture {
        public Texture2D(int width, int height) {}
    }
    public sealed class Sprite : Object {}

    // ImageConversion.bindings.cs
    public static class ImageConversion {
        public static bool LoadImage(this Texture2D tex, byte[] data) {
            Stage.Note("load", data);
            return true;
        }
    }

    // Their uses in SpritePackerWindow.cs
    public struct Vector2 {
        public float x, y;
    }
    public struct Vector3 {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }
    public struct Rect {
        public float x { get; set; }
        public float y { get; set; }
        public float width { get; set; }
        public float height { get; set; }
        public Rect(float x, float y, float width, float height) {
            this.x = x; this.y = y; this.width = width; this.height = height;
        }
    }

    // Its use by the packers of Unity's 2D Common package
    public struct RectInt {
        public int x { get; set; }
        public int y { get; set; }
        public int width { get; set; }
        public int height { get; set; }
    }

    // docs: Color.cyan
    public struct Color {
        public static Color cyan => new Color();
    }

    // docs: Application.dataPath
    public class Application {
        public static string dataPath => Stage.Project + "/Assets";
    }

    // Their uses in MenuItem.cs and GUILayoutUtility.cs
    public class Debug {
        public static void LogWarning(object message) => Stage.Note("warning", message);
        public static void LogError(object message) => Stage.Note("error", message);
    }

    // GUILayout.cs
    public sealed class GUIStyle {}
    public sealed class GUILayoutOption {}
    public class GUILayout {
        public static bool Button(string text, GUIStyle style, params GUILayoutOption[] options) => Stage.Click == text;
        public static void BeginHorizontal(GUIStyle style, params GUILayoutOption[] options) {}
        public static void EndHorizontal() {}
        public static void FlexibleSpace() {}
    }

    // GUILayoutUtility.cs
    public class GUILayoutUtility {
        public static Rect GetRect(float minWidth, float maxWidth, float minHeight, float maxHeight) =>
            new Rect(0, 40, 600, 400);
    }
}

namespace Unity.Collections {
    // NativeArray.cs
    public enum Allocator { Temp }
    public struct NativeArray<T> : IEnumerable<T> where T : struct {
        readonly T[] items;
        public NativeArray(T[] array, Allocator allocator) => items = (T[])array.Clone();
        public int Length => items.Length;
        public T this[int index] { get => items[index]; set => items[index] = value; }
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => ((IEnumerable<T>)items).GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => items.GetEnumerator();
    }
}

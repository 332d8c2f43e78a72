using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Atlasd {
    /// <summary>The parameters of a request, or any other map.</summary>
    public sealed class Map : Dictionary<string, object> {}

    /// <summary>Something that the daemon sent. What is absent reads as nil, and nil as empty or zero.</summary>
    public struct Value {
        /// <summary>Null, or a bool, long, double, string, byte[], object[] or Map.</summary>
        public readonly object Raw;

        public Value(object raw) => Raw = raw;

        public Value this[string key] =>
            new Value(Raw is Map map && map.TryGetValue(key, out object item) ? item : null);

        public Value this[int index] =>
            new Value(Raw is object[] list && index >= 0 && index < list.Length ? list[index] : null);

        public IEnumerable<Value> Items => (Raw as object[] ?? new object[0]).Select(item => new Value(item));
        public int Count => (Raw as object[])?.Length ?? 0;
        public bool IsNil => Raw == null;
        public double Number => Convert.ToDouble(Raw, CultureInfo.InvariantCulture);
        public int Int => Convert.ToInt32(Raw, CultureInfo.InvariantCulture);

        /// <summary>A path that is not UTF-8 travels as binary, and reads with replacement characters.</summary>
        public string Text => Raw is byte[] bytes ? Encoding.UTF8.GetString(bytes) : Raw as string ?? "";
    }
}

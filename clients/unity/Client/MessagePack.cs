using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Atlasd {
    /// <summary>The part of MessagePack that the protocol uses: no extension types, and only text as keys.</summary>
    public static class MessagePack {
        const int MostDepth = 64, MostBytes = 1 << 28;

        /// <summary>Takes null, bool, int, long, float, double, string, byte[], a Map, or a collection.</summary>
        public static byte[] Encode(object value) {
            var output = new MemoryStream();
            Write(output, value);
            return output.ToArray();
        }

        /// <summary>Reads one value. Throws EndOfStreamException or InvalidDataException.</summary>
        public static Value Decode(Stream input) => new Value(Read(input, 0));

        static void Write(Stream output, object value) {
            if (value == null)
                output.WriteByte(0xc0);
            else if (value is bool)
                output.WriteByte((byte)((bool)value ? 0xc3 : 0xc2));
            else if (value is int || value is long)
                WriteInteger(output, Convert.ToInt64(value));
            else if (value is float)
                WriteHead(output, 0xca, BitConverter.ToInt32(BitConverter.GetBytes((float)value), 0), 4);
            else if (value is double)
                WriteHead(output, 0xcb, BitConverter.DoubleToInt64Bits((double)value), 8);
            else if (value is string text)
                WriteBytes(output, 0xdb, Encoding.UTF8.GetBytes(text));
            else if (value is byte[] bytes)
                WriteBytes(output, 0xc6, bytes);
            else if (value is IDictionary map)
                WriteMap(output, map);
            else if (value is ICollection list)
                WriteList(output, list);
            else
                throw new ArgumentException($"a {value.GetType()} cannot be sent");
        }

        static void WriteHead(Stream output, byte tag, long number, int size) {
            output.WriteByte(tag);
            for (int shift = 8 * (size - 1); shift >= 0; shift -= 8)
                output.WriteByte((byte)(number >> shift));
        }

        static void WriteInteger(Stream output, long number) {
            if (number >= -32 && number < 128)
                output.WriteByte((byte)number);
            else if (number == (int)number)
                WriteHead(output, 0xd2, number, 4);
            else
                WriteHead(output, 0xd3, number, 8);
        }

        static void WriteBytes(Stream output, byte tag, byte[] bytes) {
            WriteHead(output, tag, bytes.Length, 4);
            output.Write(bytes, 0, bytes.Length);
        }

        static void WriteMap(Stream output, IDictionary map) {
            WriteHead(output, 0xdf, map.Count, 4);
            foreach (DictionaryEntry entry in map) {
                Write(output, entry.Key);
                Write(output, entry.Value);
            }
        }

        static void WriteList(Stream output, ICollection list) {
            WriteHead(output, 0xdd, list.Count, 4);
            foreach (object item in list)
                Write(output, item);
        }

        static object Read(Stream input, int depth) {
            if (depth > MostDepth)
                throw new InvalidDataException($"values are nested more than {MostDepth} deep");
            int tag = (int)ReadUnsigned(input, 1);
            if (tag < 0x80 || tag >= 0xe0)
                return (long)(sbyte)tag;
            if (tag < 0x90)
                return ReadMap(input, (ulong)tag & 15, depth);
            if (tag < 0xa0)
                return ReadList(input, (ulong)tag & 15, depth);
            if (tag < 0xc0)
                return Encoding.UTF8.GetString(ReadBytes(input, (ulong)tag & 31));
            switch (tag) {
            case 0xc0:
                return null;
            case 0xc2: case 0xc3:
                return tag == 0xc3;
            case 0xc4: case 0xc5: case 0xc6:
                return ReadBytes(input, ReadUnsigned(input, 1 << (tag - 0xc4)));
            case 0xca:
                return (double)BitConverter.ToSingle(BitConverter.GetBytes((uint)ReadUnsigned(input, 4)), 0);
            case 0xcb:
                return BitConverter.Int64BitsToDouble((long)ReadUnsigned(input, 8));
            case 0xcc: case 0xcd: case 0xce: case 0xcf:
                ulong number = ReadUnsigned(input, 1 << (tag - 0xcc));
                return number <= long.MaxValue ? (object)(long)number : (double)number;
            case 0xd0: case 0xd1: case 0xd2: case 0xd3:
                int size = 1 << (tag - 0xd0), spare = 64 - 8 * size;
                return (long)ReadUnsigned(input, size) << spare >> spare;
            case 0xd9: case 0xda: case 0xdb:
                return Encoding.UTF8.GetString(ReadBytes(input, ReadUnsigned(input, 1 << (tag - 0xd9))));
            case 0xdc: case 0xdd:
                return ReadList(input, ReadUnsigned(input, 2 << (tag - 0xdc)), depth);
            case 0xde: case 0xdf:
                return ReadMap(input, ReadUnsigned(input, 2 << (tag - 0xde)), depth);
            default:
                throw new InvalidDataException($"no value of the protocol starts with 0x{tag:x2}");
            }
        }

        static ulong ReadUnsigned(Stream input, int size) {
            ulong number = 0;
            for (int i = 0; i < size; i++) {
                int next = input.ReadByte();
                if (next < 0)
                    throw new EndOfStreamException();
                number = number << 8 | (byte)next;
            }
            return number;
        }

        static byte[] ReadBytes(Stream input, ulong count) {
            if (count > MostBytes)
                throw new InvalidDataException($"a string is longer than the limit of {MostBytes} bytes");
            byte[] bytes = new BinaryReader(input).ReadBytes((int)count);
            if (bytes.Length < (int)count)
                throw new EndOfStreamException();
            return bytes;
        }

        // Grows as items arrive, so that a wrong count allocates nothing.
        static object[] ReadList(Stream input, ulong count, int depth) {
            var list = new List<object>();
            for (; count > 0; count--)
                list.Add(Read(input, depth + 1));
            return list.ToArray();
        }

        static Map ReadMap(Stream input, ulong count, int depth) {
            var map = new Map();
            for (; count > 0; count--) {
                if (!(Read(input, depth + 1) is string key))
                    throw new InvalidDataException("a key is not text");
                map[key] = Read(input, depth + 1);
            }
            return map;
        }
    }
}

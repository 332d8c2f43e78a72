using System;

namespace Atlasd {
    /// <summary>An error of the protocol. Compare its code; show its message.</summary>
    public sealed class AtlasdException : Exception {
        public const string NoDaemon = "no_daemon", Cancelled = "cancelled", NotFound = "not_found";

        public string Code { get; }

        public AtlasdException(string code, string message) : base(message) => Code = code;

        public AtlasdException(Value error) : this(error["code"].Text, Describe(error)) {}

        /// <summary>An error or warning map as "path:line: message".</summary>
        public static string Describe(Value error) {
            string line = error["line"].IsNil ? "" : ":" + error["line"].Int;
            return (error["path"].IsNil ? "" : error["path"].Text + line + ": ") + error["message"].Text;
        }
    }
}

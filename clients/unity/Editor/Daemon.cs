using System;
using System.IO;
using UnityEditor;
using UnityEngine;

namespace Atlasd {
    /// <summary>The open project's daemon. A connection lasts one action, so none outlives a script reload.</summary>
    static class Daemon {
        const string ProgramKey = "atlasd.atlasctl";

        static string Project => Path.GetDirectoryName(Application.dataPath);

        // An editor that the Hub starts may not have the shell's PATH.
        [MenuItem("Tools/atlasd/Locate atlasctl...")]
        static void Locate() {
            string path = EditorUtility.OpenFilePanel("Locate atlasctl", "", "");
            if (path != "")
                EditorPrefs.SetString(ProgramKey, path);
        }

        public static Client Connect(TimeSpan patience) {
            string located = EditorPrefs.GetString(ProgramKey, "");
            Client client = Client.Start(File.Exists(located) ? located : "atlasctl", Project);
            client.Patience = patience;
            return client;
        }

        /// <summary>
        /// Runs "pack" or "repack" behind a progress bar, logs its warnings and errors, and gives its report.
        /// The purpose is "play" or "build", which the packing mode may rule out, or null.
        /// </summary>
        public static Value Pack(string method, BuildTarget target, string purpose) {
            var request = new Map { ["target"] = target.ToString(), ["for"] = purpose, ["turns"] = "flips" };
            Value report = CallWithProgress(method, request);
            foreach (Value warning in report["warnings"].Items)
                Debug.LogWarning("atlasd: " + AtlasdException.Describe(warning));
            foreach (Value error in report["errors"].Items)
                Debug.LogError("atlasd: " + AtlasdException.Describe(error));
            Value work = report["work"];
            if (work["files_written"].Int + work["files_removed"].Int > 0)
                AssetDatabase.Refresh(); // the output folder may lie in Assets
            return report;
        }

        static Value CallWithProgress(string method, Map request) {
            var progress = new Value();
            try {
                using (Client client = Connect(TimeSpan.MaxValue)) {
                    client.Event += (name, parameters) => progress = name == "progress" ? parameters : progress;
                    client.Call("subscribe", new Map { ["watch"] = false }, () => ShowProgress(progress));
                    return client.Call(method, request, () => ShowProgress(progress));
                }
            } finally {
                EditorUtility.ClearProgressBar();
            }
        }

        // True once the user has pressed Cancel.
        static bool ShowProgress(Value progress) => EditorUtility.DisplayCancelableProgressBar(
            "Packing sprites", progress["stage"].Text,
            (float)(progress["done"].Number / Math.Max(progress["total"].Number, 1)));
    }
}

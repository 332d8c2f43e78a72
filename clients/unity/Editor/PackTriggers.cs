using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;

namespace Atlasd {
    /// <summary>Asks for a pack before Play and before a build. The daemon applies the packing mode.</summary>
    sealed class PackTriggers : IPreprocessBuildWithReport {
        public int callbackOrder => 0;

        [InitializeOnLoadMethod]
        static void Register() => EditorApplication.playModeStateChanged += OnPlayModeChange;

        static void OnPlayModeChange(PlayModeStateChange change) {
            if (change != PlayModeStateChange.ExitingEditMode)
                return;
            try {
                Daemon.Pack("pack", EditorUserBuildSettings.activeBuildTarget, "play");
            } catch (AtlasdException error) {
                Debug.LogWarning("atlasd did not pack: " + error.Message);
            }
        }

        public void OnPreprocessBuild(BuildReport report) {
            try {
                Value errors = Daemon.Pack("pack", report.summary.platform, "build")["errors"];
                if (errors.Count > 0)
                    throw new BuildFailedException("atlasd: " + AtlasdException.Describe(errors[0]));
            } catch (AtlasdException error) {
                // With no Windows port to install, failing would leave no way to build there.
                if (!Launcher.OnWindows || error.Code != AtlasdException.NoDaemon)
                    throw new BuildFailedException("atlasd did not pack: " + error.Message);
                Debug.LogWarning("atlasd did not pack: " + error.Message);
            }
        }
    }
}

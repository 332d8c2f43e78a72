using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Atlasd {
    /// <summary>Pack and Repack, a page of the last pack, and the selected sprite's outline on it.</summary>
    sealed class PackerWindow : EditorWindow {
        const float Unbounded = 100000;
        static readonly TimeSpan Patience = TimeSpan.FromSeconds(10);

        Value packed, outline; // the answers to "atlases" and "outline"
        int atlasIndex, pageIndex;
        Texture2D preview;
        string problem = "", packProblem = ""; // of the last question, and of the last press of a button

        Value Atlas => packed["atlases"][atlasIndex];
        Value Page => Atlas["page_list"][pageIndex];

        [MenuItem("Window/2D/Sprite Packer (atlasd)")]
        static void Open() => GetWindow<PackerWindow>("Sprite Packer");

        void OnEnable() => Refresh(followSelection: true);

        void OnFocus() => Refresh(followSelection: false); // Play, a build or atlasctl may have packed meanwhile

        void OnDisable() => DropPreview();

        void OnSelectionChange() {
            outline = new Value();
            if (SelectedNames().Length > 0)
                Refresh(followSelection: true);
            Repaint();
        }

        void OnGUI() {
            GUILayout.BeginHorizontal(EditorStyles.toolbar);
            bool pack = GUILayout.Button("Pack", EditorStyles.toolbarButton);
            bool repack = GUILayout.Button("Repack", EditorStyles.toolbarButton);
            // A slash would make a submenu, so a look-alike stands in.
            string[] atlases = packed["atlases"].Items.Select(a => a["name"].Text.Replace('/', '\u2215')).ToArray();
            string[] pages = Atlas["page_list"].Items.Select((_, i) => $"Page {i + 1}").ToArray();
            int atlas = EditorGUILayout.Popup(atlasIndex, atlases, EditorStyles.toolbarPopup);
            int page = EditorGUILayout.Popup(pageIndex, pages, EditorStyles.toolbarPopup);
            GUILayout.FlexibleSpace();
            GUILayout.EndHorizontal();
            string fault = problem != "" ? problem : packProblem;
            EditorGUILayout.HelpBox(fault != "" ? fault : Summary(),
                                    fault != "" ? MessageType.Error : MessageType.Info, true);
            DrawPage(GUILayoutUtility.GetRect(0, Unbounded, 0, Unbounded));

            // Last, because a progress bar or an import amid the layout calls upsets them.
            if (pack || repack)
                Pack(repack ? "repack" : "pack");
            else if (atlas != atlasIndex || page != pageIndex)
                ShowPage(atlas, atlas == atlasIndex ? page : 0);
        }

        string Summary() {
            if (Atlas.IsNil)
                return "No atlases yet. Put sprites in a Sprite Atlas or tag them in atlasd.yaml, and press Pack.";
            return $"{Atlas["sprites"].Int} sprites, {Atlas["state"].Text}: {Atlas["reason"].Text}. " +
                   $"This page is {Page["width"].Int} x {Page["height"].Int}.";
        }

        void DrawPage(Rect room) {
            if (preview == null)
                return;
            float width = Page["width"].Int, height = Page["height"].Int;
            float scale = Math.Min(room.width / width, room.height / height);
            var area = new Rect(room.x + (room.width - width * scale) / 2, room.y + (room.height - height * scale) / 2,
                                width * scale, height * scale);
            EditorGUI.DrawTextureTransparent(area, preview);
            if (outline["atlas"].Text != Atlas["name"].Text || outline["page"].Int != pageIndex)
                return;
            Handles.color = Color.cyan;
            foreach (Value path in outline["outline"].Items) {
                var points = new Vector3[path.Count / 2 + 1]; // the first point again closes it
                for (int i = 0; i < points.Length; i++)
                    points[i] = new Vector3(area.x + scale * (float)path[2 * i % path.Count].Number,
                                            area.y + scale * (float)path[2 * i % path.Count + 1].Number, 0);
                Handles.DrawPolyLine(points);
            }
        }

        void Pack(string method) {
            try {
                Value errors = Daemon.Pack(method, EditorUserBuildSettings.activeBuildTarget, null)["errors"];
                string more = errors.Count > 1 ? $"\nThe Console has {errors.Count - 1} more." : "";
                packProblem = AtlasdException.Describe(errors[0]) + more;
                Refresh(followSelection: true);
            } catch (AtlasdException error) {
                packProblem = error.Code == AtlasdException.Cancelled ? "" : error.Message;
            }
            Repaint();
        }

        void Refresh(bool followSelection) {
            string name = Atlas["name"].Text;
            try {
                using (Client client = Daemon.Connect(Patience)) {
                    packed = client.Call("atlases");
                    outline = SelectedOutline(client);
                }
                problem = "";
            } catch (AtlasdException error) {
                problem = error.Message;
            }
            bool follow = followSelection && !outline.IsNil;
            name = follow ? outline["atlas"].Text : name;
            int atlas = packed["atlases"].Items.ToList().FindIndex(each => each["name"].Text == name);
            ShowPage(Math.Max(atlas, 0), follow ? outline["page"].Int : pageIndex);
        }

        static Value SelectedOutline(Client client) {
            foreach (string name in SelectedNames()) {
                try {
                    return client.Call("outline", new Map { ["sprite"] = name });
                } catch (AtlasdException error) when (error.Code == AtlasdException.NotFound) {}
            }
            return new Value();
        }

        // What the daemon may know the selection as: one sprite of a sheet, or else its file.
        static string[] SelectedNames() {
            UnityEngine.Object selected = Selection.activeObject;
            if (!(selected is Sprite || selected is Texture2D))
                return new string[0];
            string path = AssetDatabase.GetAssetPath(selected);
            return selected is Sprite ? new[] { Path.ChangeExtension(path, null) + "/" + selected.name, path }
                                      : new[] { path };
        }

        void ShowPage(int atlas, int page) {
            atlasIndex = atlas;
            pageIndex = page < Atlas["page_list"].Count ? page : 0;
            Repaint();
            if (preview != null && preview.name == Page["hash"].Text)
                return;
            DropPreview();
            if (Page.IsNil)
                return;
            try {
                byte[] png = File.ReadAllBytes(Path.Combine(packed["output"].Text, Page["image"].Text));
                preview = new Texture2D(2, 2) { name = Page["hash"].Text, hideFlags = HideFlags.HideAndDontSave };
                preview.LoadImage(png);
            } catch (Exception error) when (error is IOException || error is UnauthorizedAccessException) {
                problem = error.Message + " Press Pack to write the page again.";
            }
        }

        void DropPreview() {
            if (preview != null)
                DestroyImmediate(preview);
            preview = null;
        }
    }
}

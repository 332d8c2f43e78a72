# Uses the add-on as a person would, and writes what it saw at each step to res://.test/seen.json.
tool
extends EditorPlugin

signal frame

const Msgpack = preload("res://addons/atlasd/msgpack.gd")

var job
var addon
var dock
var seen = {}
var acting = false


func _ready():
	job = parse_json(read("res://.test/job.json"))
	yield(get_editor_interface().get_resource_filesystem(), "sources_changed")
	yield(self, "frame")
	get_editor_interface().get_editor_settings().set_setting("network/debug/remote_port", int(job.debugger_port))
	for plugin in get_parent().get_children():
		if plugin.get_script() == load("res://addons/atlasd/plugin.gd"):
			addon = plugin
	dock = get_editor_interface().get_base_control().find_node("Atlases", true, false)
	for part in ["first_pack", "selection", "settings", "daemon", "play"]:
		yield(call("try_" + part), "completed")
	try_codec()
	get_editor_interface().set_plugin_enabled("atlasd", false)
	seen.dock_removed = not is_instance_valid(dock)
	write("res://.test/seen.json", to_json(seen))
	# Godot 3.2 can crash as it quits, while a thread still draws thumbnails.
	OS.kill(OS.get_process_id())


# An import runs frames from inside its modal dialog, during which a person could do nothing.
func _process(_delta):
	for child in get_editor_interface().get_base_control().get_children():
		if child.is_class("ProgressDialog") and child.visible:
			return
	if not acting:
		acting = true
		emit_signal("frame")
		acting = false


func try_first_pack():
	seen.play_before_any_pack = addon.build() and not File.new().file_exists("res://atlasd.yaml")
	get_editor_interface().get_editor_settings().set_setting("atlasd/atlasctl_path", job.missing_atlasctl)
	yield(press("Buttons/Pack", "no_atlasctl"), "completed")
	seen.play_without_atlasctl = addon.build()
	dock.get_node("Locate").emit_signal("pressed")
	var dialog = dock.get_child(dock.get_child_count() - 1)
	dialog.emit_signal("file_selected", job.atlasctl)
	dialog.hide()
	yield(note("first_pack"), "completed")
	seen.first_manifest = parse_json(read("res://atlases/Sprites.atlas.json"))
	yield(press("Buttons/Pack", "second_pack"), "completed")


func try_selection():
	yield(select("res://art/ring.png", "source_selected"), "completed")
	yield(select("res://icon.png", "other_selected"), "completed")
	yield(select("res://atlases/Sprites.godot3/art/ring.tres", "resource_selected"), "completed")


func try_settings():
	write("res://atlasd.yaml", "defaults:\n  paddling: 2\n")
	yield(press("Buttons/Pack", "bad_settings"), "completed")
	seen.play_with_bad_settings = addon.build()
	write("res://atlasd.yaml", job.settings)
	Directory.new().copy("res://.test/mask.png", "res://ui/ok_mask.png")
	yield(press("Buttons/Repack", "repack"), "completed")
	var files = get_editor_interface().get_resource_filesystem()
	seen.types = []
	for path in ["Sprites-0.png", "Art-0.png", "Art.godot3/art/ring.tres", "UI.godot3/ui/ok.tres"]:
		seen.types.append(files.get_file_type("res://atlases/" + path))
	yield(select("res://art/ring.png", "tight_selected"), "completed")
	seen.tight_outline = atlasctl(["outline", ".", "art/ring"])
	yield(choose("Menus/Page", 0 if seen.tight_outline.page else 1, "other_page"), "completed")
	yield(select("res://ui/ok.png", "other_atlas"), "completed")
	yield(choose("Menus/Atlas", 0, "atlas_chosen"), "completed")


func try_daemon():
	var first = atlasctl(["status"]).pid
	OS.kill(first)
	yield(press("Buttons/Pack", "after_crash"), "completed")
	seen.new_daemon = atlasctl(["status"]).pid != first
	Directory.new().copy("res://.test/new.png", "res://ui/new.png")
	atlasctl(["pack", "--format", "cocos2d,godot3"])
	while dock.get_node("Status").text == seen.after_crash.status or dock.get_node("Progress").visible:
		yield(self, "frame")
	yield(note("packed_elsewhere"), "completed")
	atlasctl(["stop"])
	yield(select("res://art/cloud.png", "stopped"), "completed")
	seen.restarted_unasked = atlasctl(["status"]).running


func try_play():
	Directory.new().copy("res://.test/edited.png", "res://art/cloud.png")
	write("res://atlasd.yaml", job.settings + "packing: builds\n")
	var manifest = read("res://atlases/Art.atlas.json")
	seen.skipped_play = addon.build() and manifest == read("res://atlases/Art.atlas.json")
	yield(note("builds_only"), "completed")
	write("res://atlasd.yaml", job.settings)
	get_editor_interface().play_main_scene()
	# Without a frame of the editor, so the game has only what was imported before it started.
	var deadline = OS.get_ticks_msec() + 120000
	while not File.new().file_exists("res://.test/drawn.png") and OS.get_ticks_msec() < deadline:
		OS.delay_msec(20)
	while get_editor_interface().is_playing_scene():
		yield(self, "frame")
	yield(note("played"), "completed")


# Decodes the samples a few bytes at a time, and encodes them again.
func try_codec():
	var bytes = Marshalls.base64_to_raw(job.samples)
	var decoder = Msgpack.new()
	var values = []
	var start = 0
	while start < bytes.size():
		var end = min(start + (1 if start < 1000 else 30011), bytes.size())
		values += decoder.feed(bytes.subarray(start, end - 1))
		start = end
	seen.samples = Marshalls.raw_to_base64(Msgpack.encode(values))
	seen.broken = [decoder.is_broken(), decoder.feed(PoolByteArray([7, 0x91, 0xc1, 8])), decoder.is_broken()]


func press(button, step):
	dock.get_node(button).emit_signal("pressed")
	seen[step + "_returned_at_once"] = dock.get_node(button).disabled
	yield(note(step), "completed")


func choose(menu, index, step):
	dock.get_node(menu).get_popup().emit_signal("index_pressed", index)
	yield(note(step), "completed")


func select(path, step):
	get_editor_interface().select_file(path)
	yield(note(step), "completed")


func note(step):
	var preview = dock.get_node("Preview")
	# Twice, so that the add-on has had a whole frame to notice.
	for _frame in 2:
		yield(self, "frame")
	while addon.is_busy() or preview.is_busy():
		yield(self, "frame")
	var outline = []
	for path in preview.outline:
		outline.append([])
		for point in path:
			outline.back().append([point.x, point.y])
	seen[step] = {
		"status": dock.get_node("Status").text,
		"notes": dock.get_node("Notes").text,
		"locate": dock.get_node("Locate").visible,
		"atlas": dock.get_node("Menus/Atlas").text,
		"page": dock.get_node("Menus/Page").text,
		"selection": dock.get_node("Selection").text,
		"size": [preview.texture.get_width(), preview.texture.get_height()] if preview.texture else null,
		"outline": outline,
	}
	print("saw ", step)


# The editor's current folder is the project.
func atlasctl(arguments):
	var output = []
	OS.execute(job.atlasctl, arguments + ["--json"], true, output)
	return parse_json(output[0])


func read(path):
	var file = File.new()
	file.open(path, File.READ)
	return file.get_as_text()


func write(path, text):
	var file = File.new()
	file.open(path, File.WRITE)
	file.store_string(text)
	file.close()

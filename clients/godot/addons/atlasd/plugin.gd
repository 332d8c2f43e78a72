tool
extends EditorPlugin
# Joins the dock, the daemon and the editor.

const Client := preload("client.gd")
const Dock := preload("dock.gd")
const Importer := preload("importer.gd")
const Starter := preload("starter.gd")

const ATLASCTL_SETTING := "atlasd/atlasctl_path"
const NAME_PREFIX := "resource_name = "
const PACKING_METHODS := ["pack", "repack"]

var _client: Client
var _dock: Dock
var _importer: Importer
var _selected_file := ""
var _last_pack := {}  # the answer to `atlases`
var _pack_had_errors := false


func _enter_tree() -> void:
	_importer = Importer.new(get_editor_interface())
	_client = Client.new()
	_client.project = ProjectSettings.globalize_path("res://")
	_client.connect("event", self, "_on_event")
	_dock = preload("dock.tscn").instance()
	_dock.connect("pack_requested", self, "_on_pack_requested")
	_dock.connect("atlasctl_chosen", self, "_on_atlasctl_chosen")
	_client.connect("disconnected", _dock, "hide_progress")
	add_control_to_dock(DOCK_SLOT_RIGHT_BL, _dock)
	_declare_setting()
	if Starter.exists():
		_ask("atlases", {}, "_on_atlases")


func _exit_tree() -> void:
	_client.close()
	remove_control_from_docks(_dock)
	_dock.free()


func _process(_delta: float) -> void:
	_client.poll()
	_importer.poll()
	# The file system dock has no signal for its selection.
	var file := get_editor_interface().get_current_path()
	if file != _selected_file:
		_selected_file = file
		_ask_for_outline()


# The editor calls this before Play, and starts the game as soon as it returns true. A faulty sprite or setting stops
# the game; the lack of a daemon does not, since the atlases may have come with the project.
func build() -> bool:
	if not Starter.exists():
		return true
	_pack("pack", {"for": "play"})
	while _client.is_busy():
		OS.delay_msec(2)
		_client.poll()
	_importer.finish()
	return not _pack_had_errors


func is_busy() -> bool:
	return _client.is_busy() or _importer.is_busy()


func _declare_setting() -> void:
	var settings := get_editor_interface().get_editor_settings()
	if not settings.has_setting(ATLASCTL_SETTING):
		settings.set_setting(ATLASCTL_SETTING, "")
	settings.set_initial_value(ATLASCTL_SETTING, "", false)
	settings.add_property_info({"name": ATLASCTL_SETTING, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE})


func _atlasctl() -> String:
	var path: String = get_editor_interface().get_editor_settings().get_setting(ATLASCTL_SETTING).strip_edges()
	if path.begins_with("~/"):
		return OS.get_environment("HOME") + path.trim_prefix("~")
	return path if path else "atlasctl"


func _ask(method: String, params: Dictionary, on_reply: String) -> void:
	_client.atlasctl = _atlasctl()
	_client.request(method, params, funcref(self, on_reply))


func _pack(method: String, params: Dictionary) -> void:
	params.extra_format = "godot3"
	_client.stopped = false
	_dock.show_packing()
	_ask(method, params, "_on_packed")


func _ask_for_outline() -> void:
	var sprite := _sprite_of(_selected_file) if _last_pack and not _client.stopped else ""
	if sprite:
		_ask("outline", {"sprite": sprite}, "_on_outline")
	else:
		_dock.show_sprite({})


# What `outline` takes for a source image, or for the resource that a pack made of one.
static func _sprite_of(path: String) -> String:
	if path.get_extension() != "tres":
		return ProjectSettings.globalize_path(path)
	var file := File.new()
	if not ".godot3/" in path or file.open(path, File.READ) != OK:
		return ""
	for line in file.get_as_text().split("\n"):
		if line.begins_with(NAME_PREFIX):
			return parse_json(line.trim_prefix(NAME_PREFIX))
	return ""


func _on_pack_requested(method: String) -> void:
	if Starter.exists() or Starter.write() == OK:
		_pack(method, {})
	else:
		_dock.show_failure({"code": "write_failed", "message": "Cannot write %s." % Starter.PATH})


func _on_atlasctl_chosen(path: String) -> void:
	get_editor_interface().get_editor_settings().set_setting(ATLASCTL_SETTING, path)
	_on_pack_requested("pack")


func _on_packed(error: Dictionary, report: Dictionary) -> void:
	_pack_had_errors = not report.get("errors", []).empty()
	if error:
		_dock.show_failure(error)
	else:
		_take_report(report)
	if error or _pack_had_errors:
		_dock.bring_forward()


func _take_report(report: Dictionary) -> void:
	if report.output and not Importer.local_path(report.output):
		var message := "lies outside the project, where no scene can use it; change output in atlasd.yaml"
		report.warnings.append({"path": report.output, "message": message})
	_dock.show_report(report)
	_ask("atlases", {}, "_on_atlases")


func _on_atlases(error: Dictionary, last_pack: Dictionary) -> void:
	if error:
		_dock.show_failure(error)
		return
	_last_pack = last_pack
	_importer.queue(last_pack)
	_dock.show_atlases(last_pack)
	_ask_for_outline()


# Most files are no sprites, so an error only clears the outline.
func _on_outline(_error: Dictionary, sprite: Dictionary) -> void:
	_dock.show_sprite(sprite)


func _on_event(event_name: String, params: Dictionary) -> void:
	if not params.get("method") in PACKING_METHODS:
		return
	if event_name == "progress":
		_dock.show_progress(params.stage, params.done, params.total)
	elif event_name == "finished":
		_dock.hide_progress()
		if not params.own and params.has("report"):
			_take_report(params.report)

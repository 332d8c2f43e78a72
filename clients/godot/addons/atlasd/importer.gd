tool
extends Reference
# Has the editor import what a pack wrote, with options that leave the pages' texels as they are.

var _files: EditorFileSystem
var _progress_dialog: Control
var _waiting := {}  # the last answer to `atlases`, until the editor is free for it
var _hashes := {}  # of the pages as last imported, by path
var _scanned_at := 0  # in Unix time
var _full_scan_due := false


func _init(editor: EditorInterface) -> void:
	_files = editor.get_resource_filesystem()
	for child in editor.get_base_control().get_children():
		if child.is_class("ProgressDialog"):
			_progress_dialog = child


# The path in the project of an absolute one, or "".
static func local_path(absolute: String) -> String:
	var path := ProjectSettings.localize_path(absolute)
	return path if path.begins_with("res://") else ""


func queue(last_pack: Dictionary) -> void:
	if last_pack.atlases and local_path(last_pack.output):
		_waiting = last_pack


func is_busy() -> bool:
	return not _waiting.empty() or _full_scan_due or _editor_is_busy()


func poll() -> void:
	if _editor_is_busy():
		return
	if _waiting:
		_import(_waiting.atlases, local_path(_waiting.output))
		_waiting = {}
	elif _full_scan_due:
		_full_scan_due = false
		_files.scan()


# Godot 3 has no call that imports at once. A scan imports in the first frame after its thread has ended, so this
# gives the file system its frames.
func finish() -> void:
	poll()
	while _files.is_processing():
		OS.delay_msec(2)
		_files.notification(Node.NOTIFICATION_PROCESS)
		poll()


# An import runs frames from inside its progress dialog, and a scan begun in one of those would corrupt its lists.
func _editor_is_busy() -> bool:
	return _files.is_processing() or (_progress_dialog and _progress_dialog.visible)


func _import(atlases: Array, folder: String) -> void:
	var changed := false
	for atlas in atlases:
		changed = changed or atlas.state != "cached"
		for page in atlas.page_list:
			for image in [page.image] + page.secondary:
				_prepare(folder.plus_file(image), page.hash, _options(atlas.settings))
	# Only the quick scan reloads open resources, but it misses new files in a folder that it read in the same second.
	_full_scan_due = _full_scan_due or (changed and File.new().get_modified_time(folder) <= _scanned_at + 1)
	_scanned_at = OS.get_unix_time()
	_files.scan_sources()


static func _options(settings: Dictionary) -> Dictionary:
	return {
		"compress/mode": 0,  # lossless
		"detect_3d": false,  # or a use in 3D would compress the page
		"process/fix_alpha_border": false,  # the colour is bled already, and this would change faint texels
		"process/premult_alpha": false,
		"size_limit": 0,
		"flags/repeat": 0,
		"flags/filter": settings.filter != "point",
		"flags/mipmaps": settings.mipmaps,
		"flags/anisotropic": settings.aniso > 1,
	}


func _prepare(path: String, page_hash: String, options: Dictionary) -> void:
	var options_changed := _store_options(path + ".import", options)
	# A scan overlooks new options, and a page that is written twice in one second, but not a missing checksum.
	if options_changed or _hashes.get(path, page_hash) != page_hash:
		Directory.new().remove("res://.import/%s-%s.md5" % [path.get_file(), path.md5_text()])
	_hashes[path] = page_hash


static func _store_options(path: String, options: Dictionary) -> bool:
	var config := ConfigFile.new()
	if config.load(path) != OK:
		config.set_value("remap", "importer", "texture")
		config.set_value("remap", "type", "StreamTexture")
	var changed := false
	for key in options:
		changed = changed or str(config.get_value("params", key, "")) != str(options[key])
		config.set_value("params", key, options[key])
	return changed and config.save(path) == OK

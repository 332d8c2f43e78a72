tool
extends Reference
# The atlasd.yaml that the first Pack leaves in a project, so that atlasctl and every checkout pack alike.

const PATH := "res://atlasd.yaml"
const TEXT := """# How atlasd packs this project. The manual's settings.md lists every key.
output: atlases
formats: [godot3]
packing: always # or disabled, not to pack before Play

defaults:
  tag: Sprites # the name of the atlas
  filter: %s # point for pixel art, else bilinear

rules:
  - match: %s
    exclude: true
"""
const ENGINE_IMAGES := ["application/config/icon", "application/boot_splash/image"]


static func exists() -> bool:
	return File.new().file_exists(PATH)


static func write() -> int:
	var excluded := ["./addons"]
	for setting in ENGINE_IMAGES:
		var path: String = ProjectSettings.get_setting(setting)
		if path.begins_with("res://"):
			excluded.append("./" + path.trim_prefix("res://").replace("[", "[[]"))
	var file := File.new()
	var status := file.open(PATH, File.WRITE)
	if status == OK:
		file.store_string(TEXT % ["bilinear" if _filters_by_default() else "point", to_json(excluded)])
		file.close()
	return status


static func _filters_by_default() -> bool:
	var setting := "importer_defaults/texture"
	return not ProjectSettings.has_setting(setting) or ProjectSettings.get_setting(setting).get("flags/filter", true)

tool
extends Reference
# Has atlasctl start the daemon. This blocks, so it belongs on a thread.

const CANNOT_RUN := [126, 127]  # the shell's exit statuses


# Gives `port` and `token`, or `error`.
func start(atlasctl: String, project: String) -> Dictionary:
	var output := []
	var status := OS.execute(_escaped(atlasctl), ["start", _escaped(project), "--tcp", "--json"], true, output)
	if status in CANNOT_RUN:
		return _failure("no_atlasctl", "Cannot run \"%s\". Install atlasd, or say where its atlasctl is." % atlasctl)
	var answer = null if validate_json(output[0]) else parse_json(output[0])
	if answer is Dictionary and answer.get("errors"):
		return _failure("no_daemon", answer.errors[0].message)
	if not (answer is Dictionary and answer.has("token_file")):
		return _failure("no_atlasctl", "\"%s\" does not answer as atlasctl does. Say where that is." % atlasctl)
	var file := File.new()
	if file.open(answer.token_file, File.READ) != OK:
		return _failure("no_daemon", "Cannot read the daemon's token from %s." % answer.token_file)
	return {"port": int(answer.port), "token": file.get_as_text()}


# Godot 3 hands each word to the shell between double quotes.
static func _escaped(word: String) -> String:
	for special in ["\\", "\"", "$", "`"]:
		word = word.replace(special, "\\" + special)
	return word


static func _failure(code: String, message: String) -> Dictionary:
	return {"error": {"code": code, "message": message}}

# The game: draws each sprite of the job from its packed resource, and saves that and the pages as Godot imported it.
extends Node


func _ready():
	var file = File.new()
	file.open("res://.test/job.json", File.READ)
	var job = parse_json(file.get_as_text())
	var viewport = Viewport.new()
	viewport.size = Vector2(job.side, job.side)
	viewport.usage = Viewport.USAGE_2D
	viewport.render_target_v_flip = true
	viewport.render_target_update_mode = Viewport.UPDATE_ALWAYS
	var backdrop = ColorRect.new()
	backdrop.color = Color8(job.background[0], job.background[1], job.background[2])
	backdrop.rect_size = viewport.size
	viewport.add_child(backdrop)
	for cell in job.cells:
		var sprite = Sprite.new()
		sprite.texture = load(cell.resource)
		sprite.centered = false
		sprite.position = Vector2(cell.x, cell.y)
		viewport.add_child(sprite)
	add_child(viewport)
	yield(VisualServer, "frame_post_draw")
	yield(VisualServer, "frame_post_draw")
	save_pages()
	viewport.get_texture().get_data().save_png("res://.test/drawn.png")
	get_tree().quit()


func save_pages():
	var folder = Directory.new()
	folder.open("res://atlases")
	folder.list_dir_begin(true)
	var entry = folder.get_next()
	while entry:
		if entry.ends_with(".png"):
			load("res://atlases/" + entry).get_data().save_png("res://.test/" + entry)
		entry = folder.get_next()

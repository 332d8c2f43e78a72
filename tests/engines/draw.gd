# Draws each scene of res://job.json into res://ID.png, and writes what Godot read to res://results.json.
extends SceneTree

var pages = []


func _initialize():
	var file = File.new()
	file.open("res://job.json", File.READ)
	var job = parse_json(file.get_as_text())
	for path in job.pages:
		pages.append(load_page(path))
	var results = {}
	for id in job.scenes:
		var viewport = add_viewport(job.side, job.background)
		results[id] = add_cells(viewport, job.scenes[id])
		yield(VisualServer, "frame_post_draw")
		yield(VisualServer, "frame_post_draw")
		viewport.get_texture().get_data().save_png("res://%s.png" % id)
		viewport.queue_free()
	file.open("res://results.json", File.WRITE)
	file.store_string(to_json(results))
	file.close()
	quit()


# Stands in for the editor's import: while the texture lives, loading its path gives it.
func load_page(path):
	var image = Image.new()
	image.load(ProjectSettings.globalize_path(path))
	var texture = ImageTexture.new()
	texture.create_from_image(image, 0)
	texture.take_over_path(path)
	return texture


func add_viewport(side, background):
	var viewport = Viewport.new()
	viewport.size = Vector2(side, side)
	viewport.usage = Viewport.USAGE_2D
	viewport.render_target_v_flip = true
	viewport.render_target_update_mode = Viewport.UPDATE_ALWAYS
	var backdrop = ColorRect.new()
	backdrop.color = Color8(background[0], background[1], background[2])
	backdrop.rect_size = viewport.size
	viewport.add_child(backdrop)
	root.add_child(viewport)
	return viewport


func add_cells(viewport, scene):
	var resources = {}
	load_folder(scene.folder, resources)
	for cell in scene.cells:
		var resource = resources[[cell.name, cell.stretched]]
		viewport.add_child(panel(resource, cell) if cell.stretched else sprite(resource, cell))
	var animations = {}
	if ResourceLoader.exists(scene.folder + ".tres"):
		var frames = load(scene.folder + ".tres")
		for animation in frames.get_animation_names():
			animations[animation] = []
			for i in frames.get_frame_count(animation):
				animations[animation].append(frames.get_frame(animation, i).resource_name)
	return animations


# Keys each resource by the name that it carries, and by whether it is a style box.
func load_folder(path, resources):
	var folder = Directory.new()
	folder.open(path)
	folder.list_dir_begin(true)
	var entry = folder.get_next()
	while entry:
		if folder.current_is_dir():
			load_folder(path.plus_file(entry), resources)
		else:
			var resource = load(path.plus_file(entry))
			resources[[resource.resource_name, resource is StyleBox]] = resource
		entry = folder.get_next()


func sprite(texture, cell):
	var node = Sprite.new()
	node.texture = texture
	node.centered = false
	node.offset = -texture.get_meta("pivot") * texture.get_size()
	node.position = Vector2(cell.pivotX, cell.pivotY)
	return node


func panel(style, cell):
	var node = Panel.new()
	node.add_stylebox_override("panel", style)
	node.rect_position = Vector2(cell.x, cell.y)
	node.rect_size = Vector2(cell.width, cell.height)
	return node

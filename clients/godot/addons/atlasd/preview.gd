tool
extends Control
# A page on a checkerboard, with one sprite's outline. The wheel zooms, a drag pans, and a double click fits.

const Task := preload("task.gd")

const CHECKER_SIDE := 8
const CHECKER_COLOURS := [Color(0.3, 0.3, 0.3), Color(0.38, 0.38, 0.38)]
const OUTLINE_COLOUR := Color(1, 0.85, 0.1)
const ZOOM_STEP := 1.25
const MOST_PIXELS_A_TEXEL := 32.0
const MARGIN := 4.0

var texture: ImageTexture
var outline := []  # of PoolVector2Array, each closed, in texels

var _checker := _make_checker()
var _wanted := ["", ""]  # the page's path and hash
var _loaded := ["", ""]
var _loading: Task
var _zoom := 1.0  # 1 fits the page
var _centre := Vector2(0.5, 0.5)  # the point of the page, as fractions, in the middle of the control


func show_page(path: String, page_hash: String) -> void:
	if path != _wanted[0]:
		texture = null
		_fit()
	_wanted = [path, page_hash]


func clear() -> void:
	show_page("", "")


func is_busy() -> bool:
	return _loading != null or _loaded != _wanted


# Takes paths of x, y pairs.
func show_outline(paths: Array) -> void:
	outline = []
	for numbers in paths:
		var points := PoolVector2Array()
		for i in range(0, numbers.size() + 2, 2):
			points.append(Vector2(numbers[i % numbers.size()], numbers[(i + 1) % numbers.size()]))
		outline.append(points)
	if outline and texture and _zoom > 1:
		_centre = _bounds_centre(outline[0]) / texture.get_size()
	update()


func _exit_tree() -> void:
	if _loading:
		_take_image()


func _process(_delta: float) -> void:
	if _loading and _loading.is_done():
		_take_image()
	if not _loading and _loaded != _wanted:
		_loaded = _wanted
		_loading = Task.new(funcref(self, "_load_image"), [_wanted[0]])


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, rect_size), get_color("dark_color_2", "Editor"))
	if not texture:
		return
	var area := _page_area()
	# Mipmaps keep a reduced page smooth, and the lack of a filter keeps an enlarged one crisp.
	var flags := Texture.FLAG_MIPMAPS | (Texture.FLAG_FILTER if _pixels_a_texel() < 1 else 0)
	if texture.flags != flags:
		texture.flags = flags
	draw_texture_rect(_checker, area.clip(Rect2(Vector2.ZERO, rect_size)), true)
	draw_texture_rect(texture, area, false)
	var to_view := Transform2D(Vector2.RIGHT * _pixels_a_texel(), Vector2.DOWN * _pixels_a_texel(), area.position)
	for stroke in [[Color.black, 4.0], [OUTLINE_COLOUR, 2.0]]:
		for path in outline:
			var points: PoolVector2Array = to_view.xform(path)
			for i in range(1, points.size()):
				draw_line(points[i - 1], points[i], stroke[0], stroke[1])
				draw_circle(points[i], stroke[1] / 2, stroke[0])


func _gui_input(event: InputEvent) -> void:
	if not texture:
		return
	var click := event as InputEventMouseButton
	var motion := event as InputEventMouseMotion
	if click and click.pressed and click.button_index in [BUTTON_WHEEL_UP, BUTTON_WHEEL_DOWN]:
		_zoom_at(click.position, ZOOM_STEP if click.button_index == BUTTON_WHEEL_UP else 1 / ZOOM_STEP)
	elif click and click.doubleclick:
		_fit()
	elif motion and motion.button_mask:
		_pan(motion.relative)


static func _bounds_centre(points: PoolVector2Array) -> Vector2:
	var bounds := Rect2(points[0], Vector2.ZERO)
	for point in points:
		bounds = bounds.expand(point)
	return bounds.position + bounds.size / 2


static func _make_checker() -> ImageTexture:
	var image := Image.new()
	image.create(2, 2, false, Image.FORMAT_RGB8)
	image.lock()
	for i in 4:
		image.set_pixel(i & 1, i >> 1, CHECKER_COLOURS[(i ^ i >> 1) & 1])
	image.unlock()
	image.resize(2 * CHECKER_SIDE, 2 * CHECKER_SIDE, Image.INTERPOLATE_NEAREST)
	var checker := ImageTexture.new()
	checker.create_from_image(image, Texture.FLAG_REPEAT)
	return checker


# Runs on a thread. Reading the file itself shows a page before the editor has imported it.
func _load_image(path: String) -> Image:
	var image := Image.new()
	if not File.new().file_exists(path) or image.load(path) != OK:
		return null
	image.generate_mipmaps()
	return image


func _take_image() -> void:
	var image: Image = _loading.finish()
	_loading = null
	texture = null
	if image and _loaded[0] == _wanted[0]:
		texture = ImageTexture.new()
		texture.create_from_image(image, Texture.FLAG_MIPMAPS)
	update()


func _pixels_a_texel() -> float:
	var ratios := (rect_size - 2 * MARGIN * Vector2.ONE) / texture.get_size()
	return _zoom * min(ratios.x, ratios.y)


func _page_area() -> Rect2:
	var size := texture.get_size() * _pixels_a_texel()
	return Rect2((rect_size / 2 - _centre * size).round(), size)


func _fit() -> void:
	_zoom = 1.0
	_centre = Vector2(0.5, 0.5)
	update()


func _zoom_at(point: Vector2, factor: float) -> void:
	factor = min(factor, max(1, MOST_PIXELS_A_TEXEL / _pixels_a_texel()))
	if _zoom * factor <= 1:
		_fit()
		return
	_zoom *= factor
	_pan((point - rect_size / 2) * (1 - factor))


func _pan(pixels: Vector2) -> void:
	_centre -= pixels / _page_area().size
	_centre = Vector2(clamp(_centre.x, 0, 1), clamp(_centre.y, 0, 1))
	update()

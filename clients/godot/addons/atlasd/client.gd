tool
extends Reference
# Speaks MessagePack-RPC to the project's daemon, which it starts whenever a request finds none.
# Nothing here waits: all happens in `poll`.

signal event(event_name, params)
signal disconnected

const Launcher := preload("launcher.gd")
const Msgpack := preload("msgpack.gd")
const Task := preload("task.gd")

enum { REQUEST, REPLY, EVENT }
enum { HELLO_ID, PING_ID, FIRST_ID }

const PING_AFTER_MSEC := 2000
const GIVE_UP_AFTER_MSEC := 20000

var atlasctl := "atlasctl"
var project := ""
# Someone asked the last daemon to stop, so only the user's own wish should start another.
var stopped := false

var _launcher := Launcher.new()
var _launch: Task
var _peer: StreamPeerTCP
var _decoder: Msgpack
var _outbox := PoolByteArray()
var _greeted := false
var _pending := {}  # of Request, by id
var _next_id: int = FIRST_ID
var _quiet_since := 0
var _pinged := false


class Request:
	var bytes: PoolByteArray
	var on_reply: FuncRef
	var retried := false


# `on_reply` gets the error and the result, of which one is empty.
func request(method: String, params: Dictionary, on_reply: FuncRef) -> void:
	var entry := Request.new()
	entry.bytes = Msgpack.encode([REQUEST, _next_id, method, [params]])
	entry.on_reply = on_reply
	if _pending.empty():
		_reset_patience()
	_pending[_next_id] = entry
	_next_id += 1
	if _greeted:
		_outbox += entry.bytes


func is_busy() -> bool:
	return not _pending.empty()


func poll() -> void:
	if _launch and _launch.is_done():
		var address: Dictionary = _launch.finish()
		_launch = null
		_open(address)
	if _peer:
		_exchange()
	elif is_busy() and not _launch:
		_launch = Task.new(funcref(_launcher, "start"), [atlasctl, project])


func close() -> void:
	if _launch:
		_launch.finish()
	_launch = null
	_peer = null
	_pending.clear()


func _open(address: Dictionary) -> void:
	if address.has("error"):
		_fail(_pending.keys(), address.error)
		return
	stopped = false
	_decoder = Msgpack.new()
	_outbox = Msgpack.encode([REQUEST, HELLO_ID, "hello", [{"token": address.token}]])
	_peer = StreamPeerTCP.new()
	_peer.connect_to_host("127.0.0.1", address.port)
	_reset_patience()


func _exchange() -> void:
	var status := _peer.get_status()
	if status == StreamPeerTCP.STATUS_CONNECTED:
		_receive()
		_send()
	elif status != StreamPeerTCP.STATUS_CONNECTING:
		_drop("The daemon was lost.", not stopped)
		return
	if _decoder.is_broken():
		_drop("The daemon's answer is not MessagePack.", false)
	elif is_busy():
		_check_patience()


func _send() -> void:
	if _outbox.empty():
		return
	var sent: int = _peer.put_partial_data(_outbox)[1]
	_outbox = _outbox.subarray(sent, -1) if sent < _outbox.size() else PoolByteArray()


func _receive() -> void:
	var size := _peer.get_available_bytes()
	if size <= 0:
		return
	_reset_patience()
	for message in _decoder.feed(_peer.get_partial_data(size)[1]):
		if message[0] == EVENT:
			stopped = stopped or message[1] == "stopping"
			emit_signal("event", message[1], message[2][0] if message[2] else {})
		elif message[1] == HELLO_ID:
			_greet()
		elif _pending.has(message[1]):
			_answer(message[1], message[2] if message[2] else {}, message[3] if message[3] else {})


# Until it has accepted the token, the daemon takes little else.
func _greet() -> void:
	_greeted = true
	_peer.set_no_delay(true)
	_outbox += Msgpack.encode([EVENT, "subscribe", [{"watch": false}]])
	for entry in _pending.values():
		_outbox += entry.bytes


func _reset_patience() -> void:
	_quiet_since = OS.get_ticks_msec()
	_pinged = false


# A daemon answers `status` even during a long pack. One that does not would hold up Play for ever.
func _check_patience() -> void:
	var quiet := OS.get_ticks_msec() - _quiet_since
	if _pinged and quiet > GIVE_UP_AFTER_MSEC:
		_drop("The daemon does not answer.", false)
	elif not _pinged and quiet > PING_AFTER_MSEC:
		_outbox += Msgpack.encode([REQUEST, PING_ID, "status", []])
		_quiet_since = OS.get_ticks_msec()
		_pinged = true


# The requests that stay go to the next daemon.
func _drop(reason: String, may_retry: bool) -> void:
	_peer = null
	_greeted = false
	var failed := []
	for id in _pending:
		if _pending[id].retried or not may_retry:
			failed.append(id)
		_pending[id].retried = true
	emit_signal("disconnected")
	_fail(failed, {"code": "no_daemon", "message": reason})


func _fail(ids: Array, error: Dictionary) -> void:
	for id in ids:
		_answer(id, error, {})


func _answer(id: int, error: Dictionary, result: Dictionary) -> void:
	var entry: Request = _pending[id]
	_pending.erase(id)
	entry.on_reply.call_func(error, result)

tool
extends Reference
# One call on a thread of its own. Its owner must call `finish`.

var _thread := Thread.new()
var _mutex := Mutex.new()
var _done := false


func _init(work: FuncRef, arguments: Array) -> void:
	_thread.start(self, "_run", [work, arguments])


func is_done() -> bool:
	_mutex.lock()
	var done := _done
	_mutex.unlock()
	return done


# Gives the call's result, and waits for it unless `is_done`.
func finish():
	return _thread.wait_to_finish()


func _run(job: Array):
	var result = job[0].call_funcv(job[1])
	_mutex.lock()
	_done = true
	_mutex.unlock()
	return result

"""A package, so that test_godot.py does not clash with the one in tests/engines."""

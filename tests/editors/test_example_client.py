"""The client that docs/editors.md shows."""
import json
import os
import subprocess
import sys

import pytest

from project import BIN, ROOT, TIMEOUT, atlasctl, noise

CLIENT = ROOT / "docs/examples/client.py"


@pytest.fixture
def run(project):
    yield lambda sprite: subprocess.run([sys.executable, CLIENT, project.root, sprite], capture_output=True, text=True,
                                        env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}, timeout=TIMEOUT)
    atlasctl("stop", project.root)


def test_the_page_shows_the_file():
    assert f"```python\n{CLIENT.read_text()}```" in (ROOT / "docs/editors.md").read_text()


def test_prints_an_outline(project, run):
    project.write("hero/idle.png", noise(16, 12))
    result = run("hero/idle")
    outline = json.loads(atlasctl("outline", project.root, "hero/idle", "--json").stdout)["outline"]
    assert (result.returncode, result.stderr) == (0, "")
    image, _, paths = result.stdout.partition(" ")
    assert (image, json.loads(paths)) == ("art-0.png", outline)
    assert (project.root / "atlases" / image).exists()


def test_prints_errors(project, run):
    project.write("torn.png", b"not an image")
    result = run("nobody")
    assert result.returncode == 1
    assert result.stderr.startswith("torn.png: ") and 'no sprite "nobody"' in result.stderr

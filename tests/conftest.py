import pytest

from project import Project
from uv_tool import UvTool


@pytest.fixture
def make_project(tmp_path):
    """Makes scratch projects, and stops their daemons when the test ends."""
    projects = []

    def make(name="art"):
        projects.append(Project(tmp_path, name))
        return projects[-1]

    yield make
    for project in projects:
        project.stop()


@pytest.fixture
def project(make_project):
    return make_project()


@pytest.fixture
def uv(tmp_path):
    return UvTool(tmp_path)

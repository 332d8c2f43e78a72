"""Built-in policies and Lua scripts, through the daemon."""
import pytest

from project import ROOT, blob, noise

EXAMPLES = ROOT / "docs/examples/policies"
SCRIPT = """\
return {
  version = 1,
  group_atlases = function(target, job, importers)
    job:add_atlas("Everything", { padding = 4 })
    for _, importer in ipairs(importers) do
      for _, sprite in ipairs(importer.sprites) do
        job:assign("Everything", sprite, "rect")
      end
    end
  end,
}
"""


@pytest.fixture
def art(project):
    project.write("forest/tree.png", blob(30, 40))
    project.write("ui/ok.png", blob(20, 20, 1))
    return project


@pytest.fixture
def scripted(art):
    art.write("policy.lua", SCRIPT)
    art.write("atlasd.yaml", "policy: policy.lua")
    return art


def names(report):
    return [atlas["name"] for atlas in report["atlases"]]


def test_one_atlas_mixes_tight_and_rectangle_sprites(art):
    art.write("atlasd.yaml", 'rules: [{match: forest, tag: "[TIGHT]All"}, {match: ui, tag: All}]')
    assert names(art.pack()) == ["All"]
    assert [sprite["mode"] for sprite in art.sprites("All").values()] == ["tight", "rect"]
    art.check()


def test_a_script_runs_only_when_its_inputs_change(scripted):
    def runs(*options):
        return scripted.pack(*options)["work"]["policy_runs"]

    assert (runs(), scripted.manifest("Everything")["settings"]["padding"]) == (1, 4)
    scripted.check()
    scripted.stop()
    assert runs() == 0
    scripted.write("ui/ok.png", blob(20, 20, 2))
    assert runs() == 0
    scripted.write("ui/new.png", noise(4, 4))
    assert runs() == 1
    assert runs("--target", "Android") == 1
    scripted.write("policy.lua", SCRIPT.replace("version = 1", "version = 2"))
    assert runs() == 1
    assert scripted.repack()["work"]["policy_runs"] == 1


def test_a_script_that_changed_without_a_new_version_is_warned_of(scripted):
    scripted.pack()
    scripted.write("policy.lua", SCRIPT.replace("Everything", "All"))
    report = scripted.pack()
    assert names(report) == ["Everything"] and "version" in report["warnings"][0]["message"]
    assert names(scripted.repack()) == ["All"]
    assert scripted.pack()["warnings"] == []


def test_a_failing_script_shows_its_line_and_the_daemon_lives_on(scripted):
    scripted.pack()
    pid, expected = scripted.json("status")["pid"], scripted.output_bytes()
    for statement, cause in [("os.remove('x')", "'os'"), ("while true do end", "limit"),
                             ("string.rep('x', 1 << 30)", "256 MB")]:
        scripted.write("policy.lua", SCRIPT.replace('job:add_atlas("Everything", { padding = 4 })', statement))
        [error] = scripted.repack(status=1)["errors"]
        assert (error["path"], error["line"], cause in error["message"]) == ("policy.lua", 4, True)
    assert (scripted.json("status")["pid"], scripted.output_bytes()) == (pid, expected)


def test_what_a_script_prints_is_shown(scripted):
    scripted.write("policy.lua", SCRIPT.replace("job:add_atlas(", "print(target, #importers) job:add_atlas("))
    assert "printed: Standalone 2" in scripted.run("pack", "-o", scripted.out).stderr


def test_the_example_that_groups_by_folder(art):
    assert names(art.pack("--policy", EXAMPLES / "by_folder.lua")) == ["forest", "ui"]
    assert (art.sprites("forest")["forest/tree"]["mode"], art.sprites("ui")["ui/ok"]["mode"]) == ("tight", "rect")
    art.check()


def test_the_example_that_sets_large_sprites_apart(art):
    art.write("sky.png", noise(1100, 8))
    assert names(art.pack("--policy", EXAMPLES / "large_apart.lua", "--target", "iOS")) == ["art", "art Large"]
    assert (art.manifest()["settings"]["max_width"], list(art.sprites("art Large"))) == (1024, ["sky"])
    art.check()

import os

from helpers import cli, pairs


def test_a_build_leaves_no_temporary_file_and_no_setting_behind(project, tmp_path_factory):
    scratch, before = tmp_path_factory.mktemp("scratch"), dict(os.environ)
    project.run(pairs("a,a*9 b,b*9 a,b"))
    assert dict(os.environ) == before
    done = cli("build", "input.csv", "-f", "pdf,card", cwd=project.folder, env=before | {"TMPDIR": str(scratch)})
    assert done.returncode == 0
    assert list(scratch.iterdir()) == []

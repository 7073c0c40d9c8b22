import textwrap

import pytest

from unconfuse import UnconfuseError, pipeline
from unconfuse.config import loading
from unconfuse.run import Run


class Project:
    """A folder with a config and its files."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def config(self, text):
        return self.write("config.yaml", textwrap.dedent(text).lstrip("\n"))

    def results(self, text):
        run = Run()
        results = pipeline.compute(loading.from_file(self.config(text)), run)
        if run.errors:
            raise UnconfuseError("\n".join(run.errors))
        return results

    def run(self, content=None, settings="", name="input.csv"):
        """The result of one experiment on one file; `settings` is YAML in flow style."""
        if content is not None:
            self.write(name, content)
        return self.results(f"experiments:\n  - {{name: model, predictions: '{name}', {settings}}}\n").experiments[0]

    def refusal(self, *arguments, **keywords):
        with pytest.raises(UnconfuseError) as caught:
            self.run(*arguments, **keywords)
        return str(caught.value)

    def config_refusal(self, text):
        with pytest.raises(UnconfuseError) as caught:
            self.results(text)
        return str(caught.value)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)

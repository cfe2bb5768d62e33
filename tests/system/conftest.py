import pytest


@pytest.fixture
def tree(tmp_path):
    """Makes a stand-in for /proc and /sys: `tree({"proc/swaps": "..."})` gives its root."""

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path

    return make

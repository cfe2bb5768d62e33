import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def test_data():
    """Third-party photos, clips and recorded replies, which the project may not carry."""
    folder = os.environ.get("SALON_MIRROR_TEST_DATA")
    if not folder:
        pytest.skip("SALON_MIRROR_TEST_DATA names no folder of photos, clips and replies")
    return Path(folder)

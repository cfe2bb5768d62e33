import pytest

from tests.station.scripted import ScriptedStation


@pytest.fixture
def salon():
    with ScriptedStation(previews={"allowance": 2, "daily_cap": 20}) as salon:
        yield salon

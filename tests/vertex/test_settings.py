import pytest
from pydantic import ValidationError

from edge.vertex.settings import VertexSettings


def settings(**changes):
    return VertexSettings(**{"project": "my-salon", "credentials": "key.json"} | changes)


def test_the_default_is_the_eu_with_no_claim_of_zero_retention():
    assert settings().origin == "https://aiplatform.eu.rep.googleapis.com"
    assert not settings().zero_retention


def test_a_single_region_has_its_own_host():
    origin = settings(location="europe-west4").origin
    assert origin == "https://europe-west4-aiplatform.googleapis.com"


@pytest.mark.parametrize("location", ["global", "us", "europe-west2", "europe-west6", "EU", ""])
def test_locations_outside_the_eu_are_refused(location):
    with pytest.raises(ValidationError, match="must be in the EU"):
        settings(location=location)


@pytest.mark.parametrize("name", ["project", "model"])
@pytest.mark.parametrize(
    "value",
    ["", "..", "salon-1/locations/global", "salon-1?x", "salon-1#", "salon%2f1", "salon-1\n"],
)
def test_names_cannot_alter_the_url(name, value):
    with pytest.raises(ValidationError, match=name):
        settings(**{name: value})


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "http://127.0.0.1:8443",
        "https://localhost:8443",
        "https://127.0.0.1.example:8443",
        "https://127.0.0.1:8443@salon.example",
        "https://127.0.0.1:8443/v1",
        "https://127.0.0.1:99999",
        "https://192.0.2.1:8443",
    ],
)
def test_the_endpoint_must_be_a_loopback_address(endpoint):
    with pytest.raises(ValidationError, match="is for tests"):
        settings(endpoint=endpoint, ca_file="ca.pem")


@pytest.mark.parametrize("alone", [{"ca_file": "ca.pem"}, {"endpoint": "https://[::1]:8443"}])
def test_the_test_settings_come_as_a_pair(alone):
    with pytest.raises(ValidationError, match="both or neither"):
        settings(**alone)


@pytest.mark.parametrize(
    "change", [{"timeout_seconds": 0}, {"timeout_seconds": float("nan")}, {"region": "eu"}]
)
def test_nonsense_is_refused(change):
    with pytest.raises(ValidationError):
        settings(**change)

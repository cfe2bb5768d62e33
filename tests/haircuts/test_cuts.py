import json
import re
import tomllib
from importlib.resources import files
from typing import get_args
from xml.etree import ElementTree

import pytest

from edge.haircuts.cuts import CUTS, Group, prompt_for

DRAWINGS = files("edge") / "web" / "static" / "cuts"
SHAPES = {"svg", "g", "defs", "use", "path", "polyline", "rect"}
PAINTS = {"mask", "marker", "linearGradient", "stop"}


def test_no_cut_is_lost_to_a_repeated_id():
    tables = tomllib.loads((files("edge.haircuts") / "cuts.toml").read_text("utf-8"))["cut"]
    assert [table["id"] for table in tables] == list(CUTS)


def test_every_group_has_cuts_and_every_cut_a_known_group():
    assert {cut.group for cut in CUTS.values()} == set(get_args(Group))


@pytest.mark.parametrize("language", ["en", "it", "de", "fr", "es"])
def test_each_cut_has_a_name_of_its_own(language):
    assert len({cut.names[language] for cut in CUTS.values()} - {""}) == len(CUTS)


def test_each_cut_has_a_drawing_of_its_own_and_none_is_left_over():
    drawings = {path.name: path.read_bytes() for path in DRAWINGS.iterdir()}
    assert set(drawings) == {f"{cut_id}.svg" for cut_id in CUTS}
    assert len(set(drawings.values())) == len(CUTS)


@pytest.mark.parametrize("cut_id", CUTS)
def test_a_drawing_is_self_contained_and_suits_a_strict_content_security_policy(cut_id):
    source = (DRAWINGS / f"{cut_id}.svg").read_text("utf-8")
    svg = ElementTree.fromstring(source)
    assert svg.get("viewBox") == "-60 0 120 160"
    for element in svg.iter():
        assert element.tag.removeprefix("{http://www.w3.org/2000/svg}") in SHAPES | PAINTS
        assert not [name for name in element.attrib if name == "style" or name.startswith("on")]
    references = set(re.findall(r'(?:href="|url\()([^")]*)', source))
    assert references <= {f"#{element.get('id')}" for element in svg.iter()}


def test_the_prompt_describes_the_cut_and_keeps_the_person():
    prompt = prompt_for(CUTS["bob"])
    assert CUTS["bob"].description in prompt
    for kept in ("face", "skin tone", "expression", "hair colour", "pose", "framing", "background"):
        assert kept in prompt


def test_blank_words_add_nothing():
    assert prompt_for(CUTS["bob"], " \n") == prompt_for(CUTS["bob"])


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("frangia più lunga", "frangia più lunga"),
        ('a 2" fringe\\ {description}', 'a 2" fringe\\ {description}'),
        ('shorter"\n\nand\u2028softer', 'shorter" and softer'),
    ],
)
def test_free_words_stay_inside_one_json_string(words, note):
    prompt = prompt_for(CUTS["bob"], words)
    assert prompt.startswith(prompt_for(CUTS["bob"]))
    assert json.loads(prompt.splitlines()[-1]) == note

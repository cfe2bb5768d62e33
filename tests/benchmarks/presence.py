"""The figures in docs/presence.md. None of these depends on the machine's speed."""

import itertools
from collections import Counter

import numpy as np

from edge.errors import RefusalError
from edge.imaging.frame import Frame
from edge.imaging.portrait.take import cut_out
from edge.imaging.view import View
from edge.imaging.vision.inference import Networks
from edge.imaging.vision.models import ensure_models
from tests import busy_room as room
from tests.busy_room import Mirror, Place, Scene, sits, stands

PIECE = 800  # Pixels of a portrait: a thousandth of it.


def sitters(data):
    found = {"demo": room.demo_person()}
    if data is None:
        return found | {str(hair): room.demo_person(hair) for hair in (room.BLACK, room.RED)}
    photos = sorted(p.stem for p in data.glob("portraits/*.jpg") if "from_behind" not in p.stem)
    return found | {name: room.photo_person(data, name) for name in photos}


def swaps(_serve, _folder, data):
    """A hard cut from one sitter to another in the same place, for every pair."""
    networks, people, missed, waits = Networks.load(ensure_models()), sitters(data), [], []
    for first, second in itertools.combinations(people, 2):
        scene = Scene(5, sits(people[first], 0, 1), sits(people[second], 1))
        mirror, moments = Mirror(networks), []
        for frame in scene.frames():
            moments.append(mirror.show(*frame, View()))
            if len(room.story(moments)) == len("-A-B"):
                break
        story = room.story(moments)
        if room.letters(moments) == "-A-B" and story[2][0] == 1:
            waits.append(story[3][0] - 1)
        else:
            missed.append(f"{first} to {second}")
    yield f"{len(waits)} of {len(waits) + len(missed)} caught; missed: {', '.join(missed)}"
    yield f"seconds to the new id: median {np.median(waits):.1f}, most {max(waits):.1f}"


def controls(_serve, _folder, data):
    networks, people = Networks.load(ensure_models()), sitters(data)
    stylists = [*list(people.values())[1:], people["demo"]]
    for control, compose in room.CONTROLS.items():
        changed, lost, absences = [], [], []
        for (name, client), stylist in zip(people.items(), stylists, strict=True):
            scene, longest = compose(client, stylist)
            moments = Mirror(networks).play(scene.frames(), View())
            absences.append(room.longest_absence(moments))
            if "B" in room.letters(moments):
                changed.append(name)
            elif moments[-1].sitter is None or absences[-1] > longest + 1:
                lost.append(name)
        yield (
            f"{control}, of {len(people)}: false changes {changed}, lost {lost}, "
            f"median absence {np.median(absences):.1f} s"
        )


def portraits(_serve, _folder, data):
    """A second person behind the client, at random, and one time in five turned away."""
    networks, people = Networks.load(ensure_models()), list(sitters(data).values())
    random, outcomes = np.random.default_rng(7), Counter()
    for number in range(200):
        client, other = (people[i] for i in random.choice(len(people), 2, replace=False))
        apart, *rest = random.uniform((0.08, 0.12, 0.17, -12), (0.3, 0.55, 0.285, 12))
        other = other if number % 5 else room.turned_away(other)
        scene = Scene(1, sits(client), stands(other, Place(0.5 + (-1) ** number * apart, *rest)))
        try:
            cut = cut_out(networks, Frame.from_bgr(scene.picture(0)))
        except RefusalError as refusal:
            outcomes[refusal.code] += 1
        else:
            kept = room.pixels_kept_of(scene, scene.acts[1], cut)
            outcomes["removed" if kept < PIECE else "a piece kept"] += 1
    yield str(dict(outcomes))

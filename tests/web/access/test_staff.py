import asyncio

import pytest

from edge.errors import RefusalError, UserError
from edge.notifier import Notifier
from edge.web.access.certificate import server_context
from edge.web.access.pairing import CODE_SECONDS, KEY_FILE, Pairing
from edge.web.access.pairing_links import PairingLinks
from edge.web.access.pin import FIRST_LOCK_SECONDS, FREE_TRIES, PinLock, hash_pin


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


async def answer(lock, pin):
    try:
        await lock.check(pin)
    except RefusalError as refusal:
        return refusal.code
    return "open"


async def test_guesses_sent_all_at_once_lock_the_pin_for_longer_each_time():
    lock = PinLock(hash_pin("2468"), clock := Clock())
    answers = await asyncio.gather(*(answer(lock, f"{guess:04}") for guess in range(20)))
    assert answers == ["wrong_pin"] * FREE_TRIES + ["pin_locked"] * (20 - FREE_TRIES)
    clock.now += FIRST_LOCK_SECONDS
    assert await answer(lock, "0000") == "wrong_pin"
    clock.now += FIRST_LOCK_SECONDS
    assert await answer(lock, "2468") == "pin_locked"
    clock.now += FIRST_LOCK_SECONDS
    assert [await answer(lock, pin) for pin in ("2468", "", "2468")] == [
        "open",
        "wrong_pin",
        "open",
    ]


async def test_with_no_pin_set_nothing_opens():
    assert await answer(PinLock(None), "") == "no_pin"


@pytest.mark.parametrize("pin", ["", "123", "12ab", "1" * 13, "١٢٣٤"])
def test_a_weak_or_untypable_pin_is_refused(pin):
    with pytest.raises(UserError, match="4 to 12 digits"):
        hash_pin(pin)


def test_a_pairing_code_expires(tmp_path):
    pairing = Pairing(tmp_path, clock := Clock())
    code = pairing.open()
    clock.now += CODE_SECONDS
    assert pairing.code is None
    with pytest.raises(RefusalError, match="used or expired"):
        pairing.redeem(code)


def test_a_cookie_counts_only_whole_and_on_its_own_mirror(tmp_path):
    ours, theirs = Pairing(tmp_path / "ours"), Pairing(tmp_path / "theirs")
    cookie = ours.redeem(ours.open())
    assert ours.name_of(cookie)
    assert not theirs.name_of(cookie)
    assert not any(map(ours.name_of, ["", ".", cookie[1:], cookie[:-1], f"é{cookie}", "a.é"]))


@pytest.mark.parametrize("damage", [lambda key: key.write_text(""), lambda key: key.unlink()])
def test_a_damaged_key_admits_nobody(tmp_path, damage):
    pairing = Pairing(tmp_path)
    damage(tmp_path / KEY_FILE)
    with pytest.raises(RefusalError, match="key is damaged"):
        pairing.redeem(pairing.open())


def test_an_unusable_certificate_is_named(tmp_path):
    (tmp_path / "salon.pem").write_text("not a certificate")
    with pytest.raises(UserError, match=r"salon\.pem"):
        server_context(tmp_path / "salon.pem")


@pytest.fixture
def on_screen(tmp_path):
    pairing = Pairing(tmp_path, clock := Clock())
    links = PairingLinks(pairing, "127.0.0.1", 8461, Notifier())
    links.show()
    return pairing, links, clock, links.on_screen.text.partition("?pair=")[2]


def test_an_expired_code_leaves_the_mirror(on_screen):
    _, links, clock, _ = on_screen
    clock.now += CODE_SECONDS
    assert links.on_screen is None


@pytest.mark.parametrize("closed_first", [True, False])
def test_a_session_cancels_a_code_that_its_client_could_see(on_screen, closed_first):
    pairing, links, _, code = on_screen
    if closed_first:
        links.hide()
    pairing.cancel_if_on_screen()
    assert (links.on_screen, pairing.accepts(code)) == (None, closed_first)


async def test_a_locked_pin_says_for_how_long():
    lock = PinLock(hash_pin("2468"), clock := Clock())
    await asyncio.gather(*(answer(lock, "0000") for _ in range(FREE_TRIES)))
    clock.now += 10
    with pytest.raises(RefusalError, match="in 20 seconds") as refusal:
        await lock.check("2468")
    assert refusal.value.figures == {"seconds": 20}

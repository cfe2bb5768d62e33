"""One machine, from a fresh Debian to an uninstalled one. Each test goes on from the last."""

import base64
import json
import re
import ssl

import httpx2
import pytest

from edge.host.units import KIOSK, SERVICE
from tests.appliance.installed import (
    INSTALL_AGAIN,
    PIN,
    SETTINGS,
    agree,
    key_in,
    traces_of,
)
from tests.served import eventually

FIRST_INSTALL = (
    "/mnt/bundle/scripts/install --salon-name 'Salone \"Città\"' --language it "
    "--camera /mnt/client.jpg --remote 127.0.0.1:8461 --pin-file /mnt/pin"
)
FAULT_PANEL = (0x26, 0x21, 0x1D)
COUNT_FOLDER = "/var/lib/salon-mirror/preview-count"
COUNT = f"{COUNT_FOLDER}/previews-today-test-salon"
WORDS = "with a fringe like a quetzal"
DISK_SWAP = "Filename Type Size Used Priority\n/var/swap file 1024 0 -2\n"


def changed_outside_the_journal(before, after):
    changed = {path for path, _ in before.items() ^ after.items()}
    return {path for path in changed if not path.startswith("/var/log/journal")}


def configuration(box):
    return box.run(
        "readlink /opt/salon-mirror/current; find /etc/salon-mirror /etc/systemd/system/salon-* "
        "-type f -exec sha256sum {} + | sort"
    )


def test_a_dry_run_changes_nothing(box):
    before = box.disk()
    said = box.run(f"{FIRST_INSTALL} --dry-run")
    assert "chromium" in said
    assert "/etc/systemd/system/salon-mirror.service" in said
    assert not changed_outside_the_journal(before, box.disk())


def test_there_is_no_default_pin(box):
    done = box.attempt("/mnt/bundle/scripts/install --remote 127.0.0.1:8461")
    assert done.returncode
    assert "need a staff PIN" in done.stdout
    assert not box.path("/etc/salon-mirror").exists()


def test_it_installs_offline_and_comes_up_after_a_reboot(box, mirror):
    box.run(FIRST_INSTALL)
    box.power_off()
    box.boot()
    mirror.wait_until_on_screen()
    assert box.systemctl("--failed", "--plain", "--no-legend", "list-units", "salon-*") == ""
    with box.network(), mirror.page() as http:
        assert http.get("/api/salon").json()["name"] == 'Salone "Città"'
        assert http.get("/api/state").json()["camera"] == "closed"


def test_a_second_run_changes_nothing_and_edits_no_setting(box):
    before = configuration(box)
    box.run(FIRST_INSTALL)
    refused = box.attempt(f"{INSTALL_AGAIN} --language de")
    assert refused.returncode
    assert "salon.language differs" in refused.stdout
    assert configuration(box) == before


def exposure(box):
    report = box.run(f"systemd-analyze security {SERVICE}")
    return float(re.search(r"exposure level .*: (\d+\.\d)", report)[1])


def test_systemd_finds_the_units_sound_and_the_service_safe(box):
    assert box.run(f"systemd-analyze verify --man=no {SERVICE} {KIOSK}") == ""
    box.run("udevadm verify /etc/udev/rules.d/*salon-mirror*")
    assert exposure(box) <= 2.0
    assert not box.path("/var/lib/salon-mirror").exists()


def test_new_settings_switch_on_vertex(box, mirror, vertex):
    box.write("/srv/authority.pem", vertex.ca_file.read_text())
    box.write("/run/key.json", vertex.credentials.read_text())
    box.write(
        "/run/settings.toml",
        'salon = { name = "Test Salon", contact = "salon@example.com" }\n'
        'mirror = { log_level = "debug" }\n'
        'camera = { source = "/mnt/client.jpg" }\n'
        'stylist = { listen = "127.0.0.1:8461" }\n'
        + vertex.toml(credentials="/etc/salon-mirror/vertex.json", ca_file="/srv/authority.pem"),
    )
    box.run(f"{INSTALL_AGAIN} --settings /run/settings.toml --vertex-key /run/key.json")
    mirror.wait_until_on_screen()
    assert not vertex.connections
    assert exposure(box) <= 2.0


def test_a_journey_is_drawn_by_the_kiosk_and_leaves_no_trace(box, mirror, vertex):
    def green_pixels():
        red, green, blue = mirror.screen().transpose(2, 0, 1)
        return ((green > red + 30) & (green > blue + 30)).sum()

    before = box.disk()
    box.systemctl("restart", SERVICE)  # Starting and stopping must leave nothing either.
    mirror.wait_until_on_screen()
    url = mirror.url
    with mirror.page() as http:
        http.post("/api/session").raise_for_status()
        assert green_pixels() < 1000
        http.put("/api/look", json={"shade": "#10c010"}).raise_for_status()
        eventually(lambda: green_pixels() > 8000, 60)
        assert http.post("/api/previews", json={"cut": "bob"}).status_code == 403
        assert not vertex.connections

        agree(http)
        preview = http.post("/api/previews", json={"cut": "bob", "words": WORDS}).json()["id"]
        decision = {"pin": PIN, "choice": {"decision": "approve"}}
        http.post(f"/api/previews/{preview}/decision", json=decision).raise_for_status()
        result = eventually(
            lambda: (r := http.get(f"/api/previews/{preview}/picture")).is_success and r.content
        )
        http.delete("/api/consent").raise_for_status()
        http.delete("/api/session").raise_for_status()
        eventually(lambda: green_pixels() < 1000)

    private_key = json.loads(vertex.credentials.read_text())["private_key"].splitlines()[3]
    secrets = {
        "picture": traces_of(vertex.pictures[0]) + traces_of(result),
        "prompt": [WORDS.encode(), vertex.prompts[0][:40].encode()],
        "key": [
            text.encode() for text in (key_in(url), private_key, vertex.tokens[0], PIN, "pair=")
        ]
        + [box.path("/etc/salon-mirror/pairing-key").read_bytes()],
    }
    assert mirror.exposed(secrets) == set()
    box.systemctl("stop", SERVICE)
    count = {COUNT_FOLDER, COUNT}
    assert changed_outside_the_journal(before, box.disk()) == count

    # Both checks catch a planted leak.
    box.write("/run/leak", f"{base64.b64encode(result[:4000]).decode()}\n{WORDS}\n{url}\n")
    box.run("systemd-cat cat /run/leak; cp /run/leak /var/tmp/leak; rm /var/tmp/leak")
    eventually(lambda: mirror.exposed(secrets) == {"picture", "prompt", "key"})
    assert changed_outside_the_journal(before, box.disk()) == count | {"/var/tmp"}
    box.systemctl("start", SERVICE)
    mirror.wait_until_on_screen()


def test_the_count_is_on_the_disk_and_the_kiosk_reads_only_its_start_page(box):
    assert re.fullmatch(r"[\d-]{10} 1\n", box.path(COUNT).read_text())

    def can_read(user, path):
        groups = "SupplementaryGroups=salon-mirror" if user == "salon-kiosk" else "Nice=0"
        assert box.path(path).exists()
        return box.attempt(f"cat {path}", f"User={user}", groups).returncode == 0

    assert can_read("salon-kiosk", "/run/salon-mirror/start.html")
    assert not can_read("nobody", "/run/salon-mirror/start.html")
    assert not can_read("salon-kiosk", COUNT)
    for name in ("vertex.json", "staff-pin", "pairing-key", "remote.pem"):
        assert not can_read("salon-kiosk", f"/etc/salon-mirror/{name}")
        assert not can_read("salon-kiosk", f"/run/credentials/{SERVICE}/{name}")


def test_the_kiosk_shows_no_other_page(box, mirror):
    start, policy = "/run/salon-mirror/start.html", "/etc/chromium/policies/managed"
    box.write("/srv/red.html", '<body style="background: red">')
    box.write(start, '<meta http-equiv="refresh" content="0; url=file:///srv/red.html">')
    eventually(lambda: mirror.share_of_screen((255, 255, 255)) > 0.8, 60)  # Chromium's refusal.
    assert mirror.share_of_screen((255, 0, 0)) == 0
    with mirror.drop_in(KIOSK, f"TemporaryFileSystem={policy}"):
        box.write(start, '<meta http-equiv="refresh" content="0; url=file:///srv/red.html">')
        eventually(lambda: mirror.share_of_screen((255, 0, 0)) > 0.8, 60)


@pytest.mark.parametrize(
    ("unit", "signal"), [(SERVICE, "SIGKILL"), (SERVICE, "SIGSTOP"), (KIOSK, "SIGKILL")]
)
def test_it_comes_back_by_itself_with_no_consent(box, mirror, vertex, unit, signal):
    with mirror.page() as http:
        agree(http)
    run, uploads = box.show(unit, "InvocationID"), len(vertex.uploads)
    box.systemctl("kill", "--kill-whom=main", f"--signal={signal}", unit)
    mirror.wait_for_new_run_of(unit, run)
    mirror.wait_until_on_screen()
    with mirror.page() as http:
        state = http.get("/api/state").json()
        assert (state["session"], state["consent"], state["camera"]) == (False, "none", "closed")
        assert http.post("/api/previews", json={"cut": "bob"}).status_code == 403
    assert len(vertex.uploads) == uploads


def test_a_crashed_page_comes_back_too(box, mirror):
    run = box.show(KIOSK, "InvocationID")
    for renderer in mirror.renderers():
        renderer.kill()
    mirror.wait_for_new_run_of(KIOSK, run)
    mirror.wait_until_on_screen()


def test_staff_commands_reach_the_service(box, mirror):
    box.run("salon-mirror staff pair")
    with mirror.page() as http:
        eventually(lambda: http.get("/api/state").json()["pairing"])
    trusted = ssl.create_default_context(cafile=box.path("/etc/salon-mirror/remote.pem"))
    assert httpx2.get("https://127.0.0.1:8461/", verify=trusted, trust_env=False).status_code == 401

    key, handed_in = "pairing-key", box.path(f"/run/credentials/{SERVICE}")
    old_key = (handed_in / key).read_text()
    box.run("echo 5555 | salon-mirror staff pin; salon-mirror staff revoke")
    assert (handed_in / key).read_text() != old_key
    mirror.wait_until_on_screen()
    with mirror.page() as http:
        assert http.post("/api/pairing", json={"pin": PIN}).status_code == 403
        assert http.post("/api/pairing", json={"pin": "5555"}).status_code == 200
        http.delete("/api/pairing")


def test_doctor_passes_the_mirror_and_catches_a_loosened_unit(mirror, vertex):
    found = mirror.doctor("--test-preview")
    passed = {check for check in found if found[check]["status"] == "ok"}
    assert passed >= {"settings", "models", "service", "kiosk", "swap", "core dumps", "sandbox"}
    assert passed >= {"light", "certificate", "remote", "credentials", "cache", "test preview"}
    assert "frame rate" in found
    for private in (key_in(mirror.url), vertex.tokens[-1], "Test Salon", "test-salon", "127.0.0.1"):
        assert private not in json.dumps(found)

    with mirror.drop_in(SERVICE, "ReadWritePaths=/var/log\nCoredumpFilter=default"):
        found = mirror.doctor()
    assert "/var/log" in found["sandbox"]["detail"]
    assert found["sandbox"]["status"] == found["core dumps"]["status"] == "failed"


def test_swap_on_a_disk_keeps_the_camera_closed(box, mirror):
    box.write("/run/swaps", DISK_SWAP.splitlines()[0])
    hidden = "TemporaryFileSystem=/sys/fs/cgroup:ro\nProtectControlGroups=no"  # No controller.
    with mirror.drop_in(SERVICE, f"BindReadOnlyPaths=/run/swaps:/proc/swaps\n{hidden}"):
        mirror.wait_until_on_screen()
        with mirror.page() as http:
            agree(http)
            box.write("/run/swaps", DISK_SWAP)
            mirror.wait_for("swap_unsafe")
            assert "swapoff" in mirror.status
            with pytest.raises(httpx2.TransportError):
                http.post("/api/session")
        eventually(lambda: mirror.share_of_screen(FAULT_PANEL) > 0.05, 60)
        box.write("/run/swaps", DISK_SWAP.splitlines()[0])
        mirror.wait_until_on_screen()


def test_broken_settings_are_named_on_the_screen(box, mirror):
    good = box.path(SETTINGS).read_text()
    box.write(SETTINGS, good.replace("log_level", "log_levle"))
    box.systemctl("restart", SERVICE)
    run = box.show(SERVICE, "InvocationID")
    eventually(lambda: mirror.share_of_screen(FAULT_PANEL) > 0.05, 60)
    shown = box.path("/run/salon-mirror/start.html").read_text()
    assert SETTINGS in shown
    assert "did you mean mirror.log_level" in shown
    box.systemctl("kill", "--kill-whom=main", "--signal=SIGUSR1", SERVICE)
    assert mirror.doctor()["settings"]["status"] == "failed"
    assert box.show(SERVICE, "InvocationID") == run
    box.write(SETTINGS, good.replace("log_level", "screen_rotation = 90, log_level"))
    mirror.wait_until_on_screen()
    height, width, _ = mirror.screen().shape
    assert height > width


def test_receipts_are_kept_only_once_granted(box, mirror):
    with box.path(SETTINGS).open("a") as settings:
        settings.write('[receipts]\nfolder = "/var/lib/salon-mirror/receipts"\n')
    box.systemctl("restart", SERVICE)
    assert "lacks: receipts" in mirror.status
    box.run(INSTALL_AGAIN)
    mirror.wait_until_on_screen()
    before = box.disk()
    with mirror.page() as http:
        agree(http)
        http.delete("/api/session")
    eventually(lambda: "ended" in box.run("salon-mirror receipts"))
    changed = changed_outside_the_journal(before, box.disk())
    assert all(path.startswith("/var/lib/salon-mirror/receipts") for path in changed), changed
    assert mirror.doctor()["sandbox"]["status"] == "ok"


@pytest.mark.parametrize(
    ("command", "circumstance", "cause"),
    [
        ("/mnt/next/scripts/install", "BindReadOnlyPaths=/run/os:/etc/os-release", "fedora 42"),
        ("PATH=/srv/armhf:$PATH /mnt/next/scripts/install", "Nice=0", "32-bit Arm"),
        ("/mnt/next/scripts/install", "User=nobody", "sudo"),
        ("/mnt/next/scripts/install", "TemporaryFileSystem=/opt:size=50M", "disk is too full"),
        ("/mnt/checkout/scripts/install", "PrivateNetwork=yes", "Check the network"),
        (f"{INSTALL_AGAIN} --vertex-key /mnt/wrong.json", "Nice=0", "not a service account's key"),
        (f"{INSTALL_AGAIN} --certificate /mnt/wrong.json", "Nice=0", "must be a PEM file"),
    ],
    ids=["system", "32-bit", "not root", "full disk", "no network", "key", "certificate"],
)  # fmt: skip
def test_bad_input_stops_with_its_cause_and_disturbs_nothing(box, command, circumstance, cause):
    box.write("/run/os", "ID=fedora\nVERSION_ID=42\n")
    box.write("/srv/armhf/dpkg", "#!/bin/sh\necho armhf\n")
    box.path("/srv/armhf/dpkg").chmod(0o755)
    before = configuration(box), box.show(SERVICE, "InvocationID")
    done = box.attempt(command, circumstance)
    assert done.returncode
    assert cause in done.stdout
    assert "Traceback" not in done.stdout
    assert (configuration(box), box.show(SERVICE, "InvocationID")) == before


def test_an_upgrade_keeps_the_settings_and_secrets(box, mirror):
    before = box.run("sha256sum /etc/salon-mirror/*")
    box.run("/mnt/next/scripts/install")
    assert mirror.version == "9.0.0"
    assert mirror.status == "ready: on screen"
    assert box.run("sha256sum /etc/salon-mirror/*") == before


def test_an_unhealthy_upgrade_is_rolled_back(box, mirror):
    before = configuration(box)
    done = box.attempt("/mnt/broken/scripts/install --pin-file /mnt/pin")
    assert done.returncode
    assert "worker died" in done.stdout
    assert "Went back to 9.0.0" in done.stdout
    mirror.wait_until_on_screen()
    assert (mirror.version, configuration(box)) == ("9.0.0", before)


@pytest.mark.parametrize("signal", ["SIGTERM", "SIGKILL"])
def test_an_interrupted_switch_is_undone(box, mirror, signal):
    before, current = configuration(box), box.path("/opt/salon-mirror/current")
    box.run("systemd-run --collect --unit installing /mnt/bundle/scripts/install")
    eventually(lambda: "9.0.0" not in str(current.readlink()), 120)
    box.systemctl("kill", f"--signal={signal}", "installing")
    eventually(lambda: box.show("installing", "ActiveState") == "inactive", 120)
    if signal == "SIGKILL":  # As in a power cut, it had no chance: the next run does it.
        mirror.wait_for("ready")
        assert "Went back" in box.attempt("/mnt/next/scripts/install --language fr").stdout
    mirror.wait_until_on_screen()
    assert (mirror.version, configuration(box)) == ("9.0.0", before)


def test_uninstall_leaves_the_machine_as_it_was(box):
    box.run("/opt/salon-mirror/current/scripts/uninstall --yes; rm -r /srv/*")
    assert "salon" not in box.run("cat /etc/passwd /etc/group; systemctl list-units --no-legend")
    assert box.run("dpkg-query --show").splitlines() == box.fresh_packages
    records = ("/var/log/", "/var/cache/", "/var/lib/dpkg/", "/var/lib/apt/", "/var/lib/systemd/")
    records += ("/var/tmp/systemd-private-",)  # Named anew at each boot.
    differing = box.disk().keys() ^ box.fresh_disk.keys()
    assert {path for path in differing if not path.startswith(records)} == set()

import csv
import io
import os
from datetime import UTC, datetime, timedelta

from edge.consent.receipts import ReceiptBook, export
from tests.consultation.scripted import ScriptedStation
from tests.served import run_command

# Salons keep these for years. Never change this line: add a format.
FORMAT_1 = (
    '{"format":1,"time":"2027-01-02T10:30:00Z","consent":"0a1b2c3d4e5f","event":"agreed",'
    '"by":"button","notice":"1-standard","language":"it"}'
)


def day_file(folder, days_ago=0):
    return folder / f"{datetime.now(UTC).date() - timedelta(days_ago)}.jsonl"


def test_a_served_mirror_records_and_exports_the_bare_facts(serve):
    mirror = serve("--previews", "rehearsal", settings='[receipts]\nfolder = "receipts"')
    mirror.start_session()
    mirror.http.patch("/api/screen", json={"language": "de"})
    mirror.agree()
    mirror.http.delete("/api/consent")
    mirror.agree()
    mirror.stop()
    exported = run_command("receipts", "--config", mirror.folder / "settings.toml").stdout
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert [(row["event"], row["by"]) for row in rows] == [
        ("agreed", "page"),
        ("withdrawn", "page"),
        ("agreed", "page"),
        ("ended", "session"),
    ]
    assert {(row["notice"], row["language"]) for row in rows} == {("1-rehearsal", "de")}
    assert rows[0]["consent"] == rows[1]["consent"] != rows[2]["consent"]


def test_format_1_is_exported_past_a_damaged_line(tmp_path, capsys):
    (tmp_path / "2027-01-02.jsonl").write_text(f"\n{FORMAT_1[:40]}\n{FORMAT_1}")
    export(tmp_path, out := io.StringIO())
    assert out.getvalue().splitlines() == [
        "format,time,consent,event,by,notice,language",
        "1,2027-01-02T10:30:00Z,0a1b2c3d4e5f,agreed,button,1-standard,it",
    ]
    assert "line 2 of" in capsys.readouterr().err


def test_only_receipts_past_their_retention_are_deleted(tmp_path):
    kept = {day_file(tmp_path, 29), tmp_path / "0-notes.txt"}
    for file in (*kept, day_file(tmp_path, 31)):
        file.touch()
    book = ReceiptBook(tmp_path, keep_days=30)
    book.prune()
    book.close()
    assert set(tmp_path.iterdir()) == kept


def agree_and_withdraw(book):
    with ScriptedStation(book) as salon:
        salon.agree()
        salon.call(salon.station.withdraw, "button")
        return salon.state["consent"]


def test_a_full_disk_does_not_block_a_withdrawal(tmp_path, caplog):
    for days_ago in (0, -1):  # Midnight may pass.
        day_file(tmp_path, days_ago).symlink_to("/dev/full")
    book = ReceiptBook(tmp_path, keep_days=30)
    assert agree_and_withdraw(book) == "none"
    book.close()
    assert caplog.messages == ["receipts_failed reason=ENOSPC"] * 2


def test_a_hung_disk_does_not_block_a_withdrawal(tmp_path):
    pipes = [day_file(tmp_path, days_ago) for days_ago in (0, -1)]
    for pipe in pipes:
        os.mkfifo(pipe)  # Opening it to write waits for a reader.
    book = ReceiptBook(tmp_path, keep_days=30)
    assert agree_and_withdraw(book) == "none"
    readers = [os.open(pipe, os.O_RDONLY | os.O_NONBLOCK) for pipe in pipes]
    book.close()
    assert b"withdrawn" in b"".join(os.read(reader, 4096) for reader in readers)
    for reader in readers:
        os.close(reader)

"""One user's memories, arranged for search and changed one at a time. Not thread-safe."""

import io
import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, tzinfo

import numpy as np

from companion.language.folding import fold
from companion.memory.rules.layout import FACTS, Layout
from companion.memory.rules.periods import Period, find_periods
from companion.memory.rules.postings import Packed, Postings
from companion.memory.rules.terms import terms
from companion.memory.rules.topics import topics_of
from companion.memory.rules.traits import marks_of
from companion.memory.rules.vectors import Vectors
from companion.memory.rules.words import SEARCH

_VAGUE_TIME = SEARCH.any("vague_time")
_ABOUT_ONESELF = SEARCH.any("about_speaker")
_NAME = SEARCH.any("holds_name")
_NO_PERIOD = Period(np.inf, -np.inf)


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    text: str
    at: datetime
    speaker: str = ""
    is_turn: bool = False  # Part of a conversation, so its neighbours are its context.
    lifted: bool = False
    vector: bytes | None = None
    is_request: bool = False


class Index:
    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone
        self.postings = Postings()
        self.vectors = Vectors()
        self.speakers: dict[str, int] = {"": 0}
        self.years: set[int] = set()
        self._slots: dict[int, int] = {}
        self._facts = {name: np.zeros(0, kind) for name, kind in FACTS.items()}
        self._next_slot = 0
        self._layout: Layout | None = None

    def to_bytes(self) -> bytes:
        """Without the vectors, which have their own rows."""
        lists = self.postings.pack(self._next_slot)._asdict()
        names = {"terms": lists.pop("terms"), "speakers": self.speakers, "years": sorted(self.years)}
        arrays = {name: column[: self._next_slot] for name, column in self._facts.items()} | lists
        # The id of an emptied memory is in no column of the facts.
        arrays["slot_ids"] = np.fromiter(self._slots, np.int64)
        arrays["names"] = np.frombuffer(json.dumps(names).encode(), np.uint8)
        np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, zone: tzinfo) -> "Index":
        index, arrays = cls(zone), np.load(io.BytesIO(content))
        names = json.loads(arrays["names"].tobytes())
        index.postings = Postings(Packed(names["terms"], *(arrays[name] for name in Packed._fields[1:])))
        index.speakers, index.years = names["speakers"], set(names["years"])
        index._facts = {name: arrays[name] for name in FACTS}
        index._slots = {pk: slot for slot, pk in enumerate(arrays["slot_ids"].tolist())}
        index._next_slot = len(index._slots)
        return index

    @property
    def nbytes(self) -> int:
        """An estimate; the constant covers the facts and the layout."""
        return self.postings.nbytes + self.vectors.nbytes + 300 * self._next_slot

    @property
    def layout(self) -> Layout:
        if self._layout is None:
            self._layout = Layout(self._facts)
        return self._layout

    def put(self, entry: Entry) -> None:
        """Adds the memory, or replaces the one with its id."""
        slot = self._slots.get(entry.id)
        if slot is None:
            slot = self._slots[entry.id] = self._new_slot()
        self._clear(slot)
        if not entry.text:
            return
        speaker = fold(entry.speaker).strip()
        text = fold(entry.text).removeprefix(f"{speaker}:")
        found = terms(text)
        self.postings.add(slot, found + topics_of(found) + marks_of(text))
        if entry.vector:
            self.vectors.put(slot, entry.vector)
        local = entry.at.astimezone(self.zone)
        periods, _ = find_periods(text, local, [local.year])
        self.years.add(local.year)
        facts = {
            "alive": True,
            "id": entry.id,
            "at": entry.at.timestamp(),
            "about_start": (periods[0] if periods else _NO_PERIOD).start,
            "about_end": (periods[0] if periods else _NO_PERIOD).end,
            "length": len(found),
            "speaker": self.speakers.setdefault(speaker, len(self.speakers)),
            "is_turn": entry.is_turn,
            "lifted": entry.lifted,
            "asks": "?" in text,
            "is_request": entry.is_request,
            "tells_time": bool(periods or _VAGUE_TIME.search(text)),
            "holds_name": bool(_NAME.search(entry.text)),
            "about_oneself": bool(_ABOUT_ONESELF.search(text)),
        }
        for name, value in facts.items():
            self._facts[name][slot] = value

    def put_vector(self, pk: int, vector: bytes) -> None:
        if pk in self._slots and self._facts["alive"][self._slots[pk]]:
            self.vectors.put(self._slots[pk], vector)

    def holding(
        self, groups: Iterable[set[str]], most: int, *, with_requests: bool, oldest_first: bool
    ) -> list[int]:
        """The ids of the last or first stored memories that hold a term of every group."""
        wanted = self._facts["alive"] & (with_requests | ~self._facts["is_request"])
        for group in groups:
            holds = np.zeros_like(wanted)
            holds[self.postings.of([term for term in group if term in self.postings])[0]] = True
            wanted &= holds
        return list(self._facts["id"][np.flatnonzero(wanted)[:: 1 if oldest_first else -1][:most]].tolist())

    def keep_only(self, ids: Iterable[int]) -> list[int]:
        """Gives the ids that went."""
        alive = self._facts["alive"]
        gone = [pk for pk in self._slots.keys() - ids if alive[self._slots[pk]]]
        self.remove(gone)
        return gone

    def remove(self, ids: Iterable[int]) -> None:
        """Each keeps its slot, and so its place in the order, in case the deletion is rolled back."""
        for pk in ids:
            if pk in self._slots:
                self._clear(self._slots[pk])

    def _clear(self, slot: int) -> None:
        self.postings.remove(slot)
        self.vectors.remove(slot)
        self._facts["alive"][slot] = False
        self._layout = None

    def _new_slot(self) -> int:
        slot = self._next_slot
        if slot == len(self._facts["id"]):
            self._facts = {name: np.pad(column, (0, slot // 4 + 16)) for name, column in self._facts.items()}
        self._next_slot += 1
        return slot

"""An inverted index that changes in place."""

import sys
from array import array
from bisect import bisect_left, insort
from collections import Counter
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A posting is one number: the slot, and in its low bits how often the term occurs there.
_COUNT_BITS = 4
_MOST_COUNTED = (1 << _COUNT_BITS) - 1
_START, _ALIKE = 4, 6


class Packed(NamedTuple):
    """Every list end to end. List n runs from bound n up to bound n + 1."""

    terms: list[str]
    postings: NDArray[np.uintc]
    term_bounds: NDArray[np.uintc]
    term_numbers: NDArray[np.uintc]
    slot_bounds: NDArray[np.uintc]


_NOTHING = Packed([], *[np.zeros(1, np.uintc)] * 4)


class Postings:
    def __init__(self, packed: Packed = _NOTHING) -> None:
        """A packed list is unpacked when it is first used, as unpacking all would be most of a restart."""
        self._packed = packed
        # A term's postings, or its number in the packed lists.
        self._by_term: dict[str, array[int] | int] = {term: n for n, term in enumerate(packed.terms)}
        self._by_slot: dict[int, tuple[str, ...]] = {}
        # Each list is in order.
        self._by_start: dict[str, list[str]] = {}
        self._size = int(packed.term_bounds[-1])
        for term in packed.terms:
            if len(term) >= _START:
                self._note_start(term)

    def __contains__(self, term: str) -> bool:
        return term in self._by_term

    @property
    def nbytes(self) -> int:
        """An estimate that includes Python's overhead."""
        return 13 * self._size + 300 * len(self._by_term) + 130 * len(self._by_slot)

    def pack(self, slots: int) -> Packed:
        numbers = {term: n for n, term in enumerate(self._by_term)}
        lists = [self._list(term) for term in numbers]
        terms = [self.terms_of(slot) for slot in range(slots)]
        return Packed(
            terms=list(numbers),
            postings=np.frombuffer(b"".join(lists), np.uintc),
            term_bounds=np.fromiter(accumulate(map(len, lists), initial=0), np.uintc),
            term_numbers=np.fromiter(map(numbers.get, chain.from_iterable(terms)), np.uintc),
            slot_bounds=np.fromiter(accumulate(map(len, terms), initial=0), np.uintc),
        )

    def add(self, slot: int, terms: list[str]) -> None:
        counts = Counter(map(sys.intern, terms))
        for term, count in counts.items():
            posting = slot << _COUNT_BITS | (count if count < _MOST_COUNTED else _MOST_COUNTED)
            if term not in self._by_term:
                self._by_term[term] = array("I", [posting])
                self._note_start(term)
            elif (postings := self._list(term))[-1] < posting:
                postings.append(posting)
            else:
                insort(postings, posting)
        self._by_slot[slot] = tuple(counts)
        self._size += len(counts)

    def remove(self, slot: int) -> None:
        for term in self.terms_of(slot):
            postings = self._list(term)
            del postings[bisect_left(postings, slot << _COUNT_BITS)]
            self._size -= 1
            if not postings:
                del self._by_term[term]
                if term in (alike := self._by_start.get(term[:_START], [])):
                    alike.remove(term)
                    if not alike:
                        del self._by_start[term[:_START]]
        self._by_slot[slot] = ()

    def terms_of(self, slot: int) -> tuple[str, ...]:
        if slot in self._by_slot or slot + 1 >= len(self._packed.slot_bounds):
            return self._by_slot.get(slot, ())
        start, end = self._packed.slot_bounds[slot : slot + 2].tolist()
        return tuple(self._packed.terms[n] for n in self._packed.term_numbers[start:end].tolist())

    def variants(self, term: str) -> list[str]:
        """Terms that begin alike, for the forms and slips that stemming misses: "mentor", "mentorship"."""
        if not (alike := self._by_start.get(term[:_START])):
            return []
        start = term[:_ALIKE]
        shorter = [term[:end] for end in range(_START, len(start)) if term[:end] in alike]
        return shorter + alike[bisect_left(alike, start) : bisect_left(alike, start + chr(sys.maxunicode))]

    def frequency(self, term: str) -> int:
        """How many memories hold the term."""
        found = self._by_term.get(term, ())
        return len(self._list(term) if isinstance(found, int) else found)

    def of(self, terms: list[str]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The slots that hold each term, one term after another, and how often they hold it."""
        joined = np.frombuffer(b"".join(map(self._list, terms)), np.uintc).astype(np.intp)
        return joined >> _COUNT_BITS, joined & _MOST_COUNTED

    def _list(self, term: str) -> "array[int]":
        found = self._by_term[term]
        if isinstance(found, int):
            start, end = self._packed.term_bounds[found : found + 2].tolist()
            found = self._by_term[term] = array("I", self._packed.postings[start:end].tobytes())
        return found

    def _note_start(self, term: str) -> None:
        if len(term) >= _START and term.isalpha():
            insort(self._by_start.setdefault(term[:_START], []), term)

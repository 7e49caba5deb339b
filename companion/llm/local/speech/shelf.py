"""Finds recognisers and voices on disk."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.llm.local.speech.catalogue import OFFERS, VOICES, Offer


@dataclass(frozen=True)
class Voice:
    """Piper's two files: `path`, and the same with `.json` added."""

    path: Path
    language: str

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        """Piper names a voice as in `en_US-john-medium`."""
        parts = self.name.split("-")
        return parts[1].replace("_", " ").title() if len(parts) == 3 else self.name


@dataclass(frozen=True)
class Shelf:
    recogniser: Path | None = None
    voices: tuple[Voice, ...] = ()

    def voice_for(self, language: str, wanted: str = "") -> Voice | None:
        able = [voice for voice in self.voices if voice.language == language]
        return min(able, key=lambda voice: voice.name != wanted, default=None)


def whisper_part(folder: Path, part: str) -> Path | None:
    """The smallest form of it, where a folder has several."""
    forms = (f"{under}{part}{form}.onnx" for form in ("_quantized", "_int8", "") for under in ("onnx/", ""))
    return next((path for form in forms if (path := folder / form).is_file()), None)


def in_folder(folder: Path) -> Shelf:
    """Only one level down, so that a wrong folder such as the whole disk is not searched."""
    try:
        places = [folder, *sorted(folder.iterdir())]
    except (OSError, ValueError):
        return Shelf()
    # A copy of another Companion's downloads has each voice further down, under the hub's path.
    fetched = (_fetched(voice, folder).path.parent for voice in VOICES)
    voices = (voice for place in dict.fromkeys([*places, *fetched]) for voice in _voices_in(place))
    return Shelf(next(filter(_is_whisper, places), None), tuple(voices))


def downloaded(downloads: Path, recogniser: str) -> Shelf:
    offer = OFFERS.get(recogniser)
    voices = (_fetched(voice, downloads) for voice in VOICES if voice.is_whole(downloads))
    return Shelf(offer.folder(downloads) if offer and offer.is_whole(downloads) else None, tuple(voices))


def _fetched(offer: Offer, downloads: Path) -> Voice:
    return Voice(offer.files[0].path(offer.folder(downloads)), offer.name[:2])


def _is_whisper(folder: Path) -> bool:
    with suppress(OSError):
        return bool(whisper_part(folder, "encoder_model") and whisper_part(folder, "decoder_model_merged"))
    return False


def _voices_in(folder: Path) -> Iterator[Voice]:
    for described in sorted(folder.glob("*.onnx.json")) if _can_list(folder) else ():
        with suppress(OSError, ValueError, LookupError, TypeError):
            config = json.loads(described.read_bytes())
            language = config["language"]["code"] if "language" in config else config["espeak"]["voice"]
            if (path := described.with_suffix("")).is_file():
                yield Voice(path, "zh" if language == "cmn" else language[:2])


def _can_list(folder: Path) -> bool:
    with suppress(OSError):
        return folder.is_dir()
    return False

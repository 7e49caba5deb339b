"""Whether the pet, with no model, gives the current value of what it was told, and admits what it was not.

    python -m benchmarks.memory_truth [FILE…] [--errors]

With no FILE it plays its own conversations. Those are model-written, and the rules and the reader were tuned
with them in view, so only another writer's file is a measure. A file's name ends in its language, as in
`new-en.txt` and `new-zh-hans.txt`. Each line is one conversation of a new user, through the chat API:

    my locker is 17 | no, 18 | +2d | what's my locker? => 18 ! 17
    my sister is called Anna | what is my dog called? => ?

- ` | ` parts the messages. The reply to the last one is scored.
- `+30m`, `+3h` and `+2d` let time pass. It starts on Wednesday 10 March 2027 at 10:00.
- After ` => ` stands what the reply must hold, and after ` ! ` what is outdated or wrong. `; ` parts several.
  Give the shortest telling part ("21", not "21st of March"). Case is ignored, and 18 does not match 180.
  ` or ` parts spellings of one value: a plan for the next day may be given as "Thursday or tomorrow".
- `?` means that it was never told: the pet must say that it does not know.
- A line that starts with `#` is a comment.

`--errors` shows the misses of the part to tune on (see `benchmarks/splits.py`).
"""

import argparse
import sys
from pathlib import Path

from benchmarks.scratch import scratch_django
from benchmarks.splits import is_held_out

LEAST_CURRENT, MOST_OUTDATED, LEAST_ADMITTED = 0.9, 0.02, 0.95


def share(marks: list[bool]) -> float:
    return sum(marks) / max(len(marks), 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("*.txt")))
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    with scratch_django():
        from benchmarks.memory_truth.playing import conversations_in, play

        results = [play(each) for file in options.files for each in conversations_in(file)]
    held_out = [each for each in results if is_held_out(each.conversation.line)]
    tuning = [each for each in results if each not in held_out]
    for result in tuning if options.errors else ():
        if not result.is_right:
            print(result)
    languages = sorted({each.conversation.language for each in results})
    parts = {code: [each for each in results if each.conversation.language == code] for code in languages}
    print(f"{'':10}{'current':>16}{'outdated':>16}{'does not know':>16}")
    for name, part in (parts | {"to tune on": tuning, "held out": held_out, "all": results}).items():
        told = [each for each in part if each.conversation.wanted]
        current, outdated = [each.is_right for each in told], [each.is_outdated for each in told]
        admitted = [each.is_right for each in part if not each.conversation.wanted]
        cells = (f"{sum(marks)}/{len(marks)} {share(marks):6.1%}" for marks in (current, outdated, admitted))
        print(f"{name:10}{''.join(f'{cell:>16}' for cell in cells)}")
    is_met = share(current) >= LEAST_CURRENT and share(outdated) <= MOST_OUTDATED
    return 0 if is_met and (not admitted or share(admitted) >= LEAST_ADMITTED) else 1


if __name__ == "__main__":
    sys.exit(main())

"""What each signal adds to a score.

`python -m benchmarks.memory_weights` fits those for sentences, and names the few that are set by judgement.
"""

FOR_SENTENCES = {
    "own": 0.9,
    "answers_match": 1.7,
    "before_match": 0.4,
    "two_after_match": 0.9,
    "said_around": 3.1,
    "brought_up": 0.7,
    "conversation": 0.7,
    "best_in_conversation": 1.2,
    "related": 0.7,
    "likeness": 3.0,
    "kinship": 3.0,
    "lifted": 0.5,
    "opens": 0.9,
    "about_oneself": 0.3,
    "states": 0.3,
    "substance": 0.7,
    "by_subject": 1.0,
    "by_named": 1.0,
    "tells_time": 1.2,
    "holds_name": 1.5,
    "in_period": 2.0,
    "near_period": 2.3,
    "mentions_period": 0.7,
    "meaning": 0.8,
    "meaning_around": 0.9,
    "meaning_of_note": 4.5,
    "meaning_of_conversation": 1.3,
}
# Someone who types a word or two wants the memories that hold them, and no guesswork about context.
FOR_KEYWORDS = {
    "own": 6.0,
    "lifted": 0.8,
    "by_named": 1.0,
    "in_period": 2.2,
    "near_period": 2.3,
    "mentions_period": 2.2,
    "meaning": 1.0,
}
OF_WORDS = (
    *("own", "brought_up", "conversation", "best_in_conversation", "related"),
    *("said_around", "answers_match", "two_after_match", "before_match"),
)
# How much words count beside a date when only filler matched, as in "what did I say yesterday?".
FILLER_TRUST = 0.15
# What is left of the score of a question or a command.
REQUEST_TRUST = 0.3

"""One search, from the query to rows of the database."""

from django.db.models import QuerySet

from companion.accounts.models import User
from companion.language.folding import fold
from companion.memory import embedding
from companion.memory.mirror import Mirror, current_mirror
from companion.memory.models import Memory, Revision
from companion.memory.rules.keys import all_keys, search_terms
from companion.memory.rules.ranking import Meaning, Request, rank
from companion.memory.rules.spans import without
from companion.memory.rules.terms import is_filler, terms
from companion.memory.rules.traits import MARK
from companion.memory.rules.vectors import Vector, unit

# Characters catch misspellings, but rank worse than the words that they are blended with.
_TRUST_IN_CHARACTERS = 0.1


def retrieve(user: User, request: Request) -> list[tuple[Memory, float]]:
    if request.top_k < 1 or not request.text.strip():
        return []
    standing, embedded = Revision.standing(user.pk), None
    embedder = embedding.embedder_given(standing.meaning_folder)
    # Small talk is not worth a model's time.
    if embedder and not all(map(is_filler, terms(fold(request.text)))):
        embedded = embedding.embed_query(request.text, embedder, user=user)
        standing = Revision.standing(user.pk)  # The model may have taken a while.
    with current_mirror(user, standing) as mirror:
        meaning = None if embedded is None else _comparable(unit(embedded), mirror, user)
        while True:
            ranked = rank(mirror.index, request, meaning)
            rows = current_rows(Memory.objects.all(), [pk for pk, _ in ranked], mirror)
            if len(rows) == len(ranked):
                return [(rows[pk], score) for pk, score in ranked]
            # Deleted a moment ago, or along with their messages, which no revision records.
            mirror.drop_deleted()


def retrieve_holding(
    user: User, keys: set[str], most: int, *, with_requests: bool, oldest_first: bool
) -> list[Memory]:
    with current_mirror(user) as mirror:
        ids = mirror.index.holding(
            search_terms(keys), most, with_requests=with_requests, oldest_first=oldest_first
        )
        rows = current_rows(Memory.objects.filter(user=user).select_related("message"), ids, mirror)
    return [rows[pk] for pk in ids if pk in rows and keys - {MARK} <= all_keys(rows[pk].current_text)]


def current_rows(memories: QuerySet[Memory], ids: list[int], mirror: Mirror) -> dict[int, Memory]:
    # Leaving out the vectors would cost more than reading these few.
    rows = {memory.pk: memory for memory in memories.filter(pk__in=ids)}
    for pk, memory in rows.items():
        memory.current_text = without(memory.text, mirror.outdated.get(pk, ()))
    return rows


def _comparable(meaning: Vector, mirror: Mirror, user: User) -> Meaning | None:
    vectors = mirror.index.vectors
    if not vectors.all_have_size(len(meaning)):
        embedding.discard_other_sizes(user_id=user.pk, size=len(meaning))
        mirror.reload_next_time()
        return None
    if embedding.uses_tfidf():
        return Meaning(vectors.weigh_by_rarity(meaning), _TRUST_IN_CHARACTERS)
    return Meaning(meaning)

"""How far a question's wording alone gives away that nothing answers it.

Writers put their unanswerable questions in a manner of their own. Training adds this hint to the network's
scores, so the network gains less by learning that manner and has to read the statement.
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from companion.memory.rules.reader.texts import Text
from scripts.reader.talks import Talk

# The rest is no mere manner: some things are seldom told.
_SHARE = 0.3


def giveaways(talks: list[Talk]) -> dict[Text, float]:
    """Log odds, with zero for a question that gives nothing away."""
    labels, questions = zip(*(each for talk in talks for each in talk.questions), strict=True)
    wordings = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), min_df=2).fit_transform(
        " ".join(question.words) for question in questions
    )
    model = LogisticRegression(C=2, class_weight="balanced", solver="liblinear")
    odds = cross_val_predict(model, wordings, np.array(labels) == "-", method="decision_function")
    return dict(zip(questions, (_SHARE * odds).tolist(), strict=True))

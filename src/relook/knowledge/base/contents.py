"""Say in a few lines what a base holds."""

from collections import Counter

from relook.knowledge.base.store import Store, one_of
from relook.knowledge.facts import facts_in

KINDS = {"product": "products", "entity": "entities", "document": "documents"}
ROWS_SAMPLED, TITLES_SHOWN, FIELDS_SHOWN, MAX_TITLE_LENGTH = 100, 8, 12, 60


def describe(store: Store) -> str:
    lines = []
    for kind, plural in KINDS.items():
        where = one_of("kind", [kind])
        if rows := store.passages.rows(where, ["title", "text"], ROWS_SAMPLED):
            titles = list(dict.fromkeys(row["title"][:MAX_TITLE_LENGTH] for row in rows))[:TITLES_SHOWN]
            labels = Counter(fact.label for row in rows for fact in facts_in(row["text"]))
            fields = ", ".join(label for label, _ in labels.most_common(FIELDS_SHOWN))
            count = store.passages.count(f"{where} AND place = 0")
            lines.append(f"{plural}: {count}, such as {'; '.join(titles)}." + (f" Fields: {fields}." if fields else ""))
    return " ".join(lines)

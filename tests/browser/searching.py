"""Search, as the tests of both editions use it."""

import re

# The shares of each set whose answer must come first, and in the first three. They leave room for
# the chapters' wording to change.
LEAST_FIRST, LEAST_IN_THREE = 0.7, 0.82
CLOSING = re.compile(r"#(summary|further-reading|exercises)$")
FIND = """async ([queries, most]) => {
    const { find } = await import("./_static/search-ranking.js");
    const found = {};
    for (const query of queries) {
        const { hits } = await find(query, most);
        found[query] = hits.map((hit) => ({ url: hit.meta.url, title: hit.meta.title }));
    }
    return found;
}"""


def answers(hit, place):
    """Whether the hit is at a place, as search_queries.toml writes one."""
    if place.isdigit():
        return hit["title"].startswith(f"{place}.") and not CLOSING.search(hit["url"])
    if place[0].isdigit():
        chapter, anchor = place.split("#")
        return hit["title"].startswith(f"{chapter}.") and hit["url"].partition("#")[2] == anchor
    return hit["url"].endswith(place)


def assert_answered(page, name, places):
    """``places`` has the right places of each query."""
    ranks = {}
    for query, found in page.evaluate(FIND, [list(places), 10]).items():
        # The answers were chosen among the chapters, so a common question counts for neither side.
        found = [hit for hit in found if "questions.html" not in hit["url"]]
        right = [any(answers(hit, place) for place in places[query]) for hit in found]
        ranks[query] = right.index(True) + 1 if any(right) else float("inf")
    first, in_three = (sum(rank <= most for rank in ranks.values()) for most in (1, 3))
    print(f"{name}: of {len(ranks)} answers, {first} come first and {in_three} in the first three")
    late = {query: rank for query, rank in ranks.items() if rank > 1}
    assert first >= LEAST_FIRST * len(ranks) and in_three >= LEAST_IN_THREE * len(ranks), late

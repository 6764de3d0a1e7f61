"""What `search` prints for a model: a page of ranked matches, and what lies past it."""

from __future__ import annotations

import math

from outrider.answers.answer import Listing, Section
from outrider.citations.shown import Shown
from outrider.index.search.ranking import FEWEST_FILES
from outrider.reports.briefing import SEARCH_HITS
from outrider.reports.render import for_models

RANKED_HITS = 3 * SEARCH_HITS
"""Each page asks for this many, since a search for another number may rank them differently."""
_ROW_CHARACTERS = 250


def search_page(section: Section, shown: Shown, skip: int, room: float = math.inf) -> str:
    """The matches from `skip` on that fit. The last page says if weaker ones were not ranked."""
    count = sum(len(listing.rows) for listing in section.having(Listing))
    most = int(max(1, min(SEARCH_HITS, room / _ROW_CHARACTERS)))
    page = for_models(section, shown, skip, most)
    if count < FEWEST_FILES or max(skip, 0) + most < count:
        return page
    end = f"[Only the best {count} matches are ranked. For others, change the words or use grep.]"
    return f"{page}\n{end}" if skip < count else end

"""Our kernels against the fastest installed library."""

from cpb.analysis.display import Html
from cpb.analysis.quantities import Quantity
from cpb.analysis.results import OURS, PEERS, Results
from cpb.analysis.tables import paper_table
from cpb.papers.peers import CONTESTS, SIZES, Contest


def speed_over_peers(results: Results, features: str) -> Html:
    def ratio(contest: Contest, size: int) -> Quantity:
        theirs = results.cycles(f"{contest.theirs}:{PEERS}", size, features=features)
        return theirs / results.cycles(f"{contest.ours}:{OURS}", size, features=features)

    rows = {c.ours if c.ours == c.theirs else f"{c.ours} against {c.theirs}": c for c in CONTESTS}
    caption = (
        f"Our speed over the fastest peer's, with {features} features. Above 1, ours is faster"
    )
    return paper_table(caption, rows, {f"{size} B": size for size in SIZES}, ratio)

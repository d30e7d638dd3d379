"""Handing the arcs that data show to the Review tab."""

from functools import partial

from ontobn.api.hubs import Hub
from ontobn.api.models import Model
from ontobn.api.reviewing import Review
from ontobn.explorer.review import start_review
from ontobn.explorer.visit import Visit


def own_hub(visit: Visit, network: Model) -> Hub | None:
    """The open hub, if the network is about its concepts."""
    hub, nodes = visit.hub, network.structure.nodes
    return hub if hub and any(node.iri in hub.concepts or node.label in hub for node in nodes) else None


async def offer_review(visit: Visit, network: Model, review: Review, note: str) -> None:
    if not (hub := own_hub(visit, network)):
        visit.tell("The open hub has none of this network's concepts. Open its hub first.")
    elif left := await visit.run(partial(review._for, hub)):
        await start_review(visit, left, [note])
    else:
        visit.say("The hub has already accepted or rejected these arcs from this table.")

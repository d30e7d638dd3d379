"""Dynamic models as plain networks."""

from ontobn.api.models import Model, ModelSource, as_model
from ontobn.probability.unrolling import laid_out


def unroll(model: ModelSource, slices: int) -> Model:
    """A dynamic model as a plain network over some slices, with the nodes `X_0`, `X_1` and so on.

    >>> unroll("example:vap-dynamic", 3).by_id["Phagocyte_Dysfunction_2"].parents
    ('Phagocyte_Dysfunction_1',)
    """
    model = as_model(model)
    network = laid_out(model, slices)
    return Model(network.variables, network.name, notes=model.notes)

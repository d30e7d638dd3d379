"""The English phrases that link two things, such as "causes", "due to" and "protects against"."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["cause", "sequence", "association", "treatment"]
Form = Literal["verb", "participle", "compound", "noun", "preposition", "frame", "comparison", "onset"]


class Cue(NamedTuple):
    """A cue that runs `backward` has the effect before it. One that `lowers` gives the sign `-`.

    A cue that `judges` says "better" or "worse", so its sign is the other one for a good thing such as survival.
    A frame stands before both things, which one of its `links` parts: "induction of Y by X".
    """

    kind: Kind
    form: Form
    backward: bool = False
    lowers: bool = False
    judges: bool = False
    links: tuple[str, ...] = ()


_RAISING = (
    "cause induce produce provoke trigger precipitate elicit evoke promote increase raise elevate enhance potentiate "
    "augment accelerate facilitate exacerbate aggravate stimulate activate prolong double generate upregulate"
)
_LOWERING = (
    "prevent reduce decrease lower diminish lessen inhibit suppress attenuate abolish block avert halve mitigate "
    "shorten minimize minimise downregulate delay slow eliminate"
)
_TREATING = "treat cure relieve alleviate ameliorate reverse control correct terminate antagonize counteract"
_AFTER = "after|following|subsequent to"
_OUTCOME_NOUNS = (
    "complication|consequence|result|side effect|side-effect|adverse effect|adverse event|adverse reaction"
    "|sequela|sequelae|manifestation|symptom|toxicity|toxicities|late effect|toxic effect"
)


def _forms(verb: str) -> tuple[str, str, str, str]:
    """
    >>> _forms("cause"), _forms("control")[2]
    (('cause', 'causes', 'caused', 'causing'), 'controlled')
    """
    stem = verb + "l" if verb == "control" else verb.removesuffix("e")
    return verb, verb + ("es" if verb.endswith(("ss", "sh")) else "s"), stem + "ed", stem + "ing"


def _verbs(verbs: str, cue: Cue) -> Iterator[tuple[str, Cue]]:
    for verb in verbs.split():
        forms = _forms(verb)
        yield from ((form, cue) for form in forms)
        passive = cue._replace(form="participle", backward=True)
        yield from ((f"{forms[2]} {link}", passive) for link in ("by", "with"))
        for link in _AFTER.split("|"):
            yield f"{forms[2]} {link}", passive._replace(kind="treatment" if cue.lowers else "sequence")


def _phrases(phrases: str, cue: Cue) -> Iterator[tuple[str, Cue]]:
    return ((phrase, cue) for phrase in phrases.split("|"))


def _each(firsts: str, seconds: str) -> str:
    return "|".join(f"{first} {second}" for first in firsts.split("|") for second in seconds.split("|"))


def _conjugated(verbs: str, rest: str) -> str:
    return _each("|".join(form for verb in verbs.split() for form in _forms(verb)), rest)


def _plurals(nouns: str) -> str:
    return f"{nouns}|{nouns.replace('|', 's|')}s"


def _cues() -> Iterator[tuple[str, Cue]]:
    verb = Cue("cause", "verb")
    yield from _verbs(_RAISING, verb)
    yield from _verbs(_LOWERING, verb._replace(lowers=True))
    yield from _verbs("worsen impair compromise", verb._replace(judges=True))
    yield from _verbs("improve", Cue("treatment", "verb", lowers=True, judges=True))
    yield from _verbs(_TREATING, Cue("treatment", "verb", lowers=True))
    for phrases in (
        _each("lead|leads|led|leading|give rise|gives rise|gave rise|giving rise", "to"),
        _conjugated("result culminate", "in"),
        _conjugated("contribute predispose", "to|patients to|people to|individuals to"),
        "bring about|brings about|brought about|drive|drives|responsible for",
    ):
        yield from _phrases(phrases, verb)
    yield from _phrases(
        _conjugated("protect guard", "against|from")
        + "|protective against|protective for|protection against|protection from"
        + "|"
        + _conjugated("provide offer afford", "protection against|protection from")
        + "|confers protection against|conferred protection against|effective in preventing",
        verb._replace(lowers=True),
    )
    yield from _phrases(
        _conjugated("result originate", "from")
        + "|arise from|arises from|arising from|stem from|stems from|due to|secondary to|attributable to"
        "|attributed to|ascribed to|because of|owing to|as a result of|as a consequence of|as a complication of"
        "|brought on by|brought about by|driven by|complicating",
        Cue("cause", "participle", backward=True),
    )
    yield from _phrases("complicated by", Cue("sequence", "participle"))
    yield from _phrases(
        "-induced|-caused|-provoked|-triggered|-evoked|-elicited|-precipitated|-driven|-attributable",
        Cue("cause", "compound"),
    )
    yield from _phrases("-associated|-related|-mediated|associated|related", Cue("sequence", "compound"))
    noun = Cue("cause", "noun")
    yield from _phrases(
        _each(_plurals("cause|determinant|driver|inducer|trigger|causative agent"), "of|for"), noun
    )
    yield from _phrases(
        _each(
            _plurals("risk factor|causal factor|predisposing factor|contributing factor|contributor"),
            "for|of|in|to",
        ),
        noun,
    )
    yield from _phrases(
        _each(_plurals("protective factor|protective effect|preventive effect"), "for|against|on")
        + "|protective role in|protective role against",
        noun._replace(lowers=True),
    )
    yield from _phrases(_each("causal|causative", "role in|effect on"), noun)
    yield from _phrases(_each(_plurals(_OUTCOME_NOUNS), "of"), noun._replace(backward=True))
    yield from _phrases(
        _AFTER + "|while receiving|while taking|while on", Cue("sequence", "preposition", backward=True)
    )
    yield from _phrases(
        _each(_AFTER, "taking|starting|receiving|using|beginning|consuming|ingesting|undergoing|initiating"),
        Cue("sequence", "preposition", backward=True),
    )
    yield from _phrases(
        _each("reported|seen|observed|described|occurred|occur|occurs", "with") + "|reaction to|reactions to",
        Cue("association", "participle", backward=True),
    )
    yield from _phrases("during", Cue("association", "preposition", backward=True))
    yield from _phrases("developed|develop|develops|experienced|suffered", Cue("sequence", "onset"))
    yield from _comparisons()
    yield from _phrases(_each(_plurals("predictor"), "of|for"), Cue("sequence", "noun"))
    yield from _associations()
    yield from _frames()
    yield from _phrases(
        _each(
            "used|given|prescribed|indicated|administered|effective|recommended",
            "to treat|for|against|in treating",
        )
        + "|used in the treatment of|given to|administered to"
        "|effective in|to treat|for the treatment of|in the treatment of|for treatment of|for treating"
        "|in the management of|for the management of|therapy for|treatment for|for",
        Cue("treatment", "participle", lowers=True),
    )
    yield from _phrases(
        _each("responded|responds|responsive|refractory|resistant|unresponsive", "to")
        + "|managed with|resolved with|resolved after|disappeared after|subsided after",
        Cue("treatment", "participle", backward=True, lowers=True),
    )


def _comparisons() -> Iterator[tuple[str, Cue]]:
    """As in "patients with X had a higher risk of Y"."""
    having = "had|have|were at|are at"
    having += "|" + _each(having, "a|significantly|a significantly")
    cue = Cue("sequence", "onset")
    yield from _phrases("had more|" + _each(having, "higher|greater"), cue)
    yield from _phrases("had an increased|have an increased|were at increased|are at increased", cue)
    yield from _phrases(
        "had less|had fewer|had a reduced|" + _each(having, "lower"), cue._replace(lowers=True)
    )


def _associations() -> Iterator[tuple[str, Cue]]:
    together = "associated with|correlated with|correlates with|related to|linked to|linked with"
    cue = Cue("association", "participle")
    yield from _phrases(together + "|implicated in|predicts|predicted|predictive of|in association with", cue)
    yield from _phrases(_each("inversely|negatively", together), cue._replace(lowers=True))
    yield from _phrases("unrelated to", cue)
    yield from _phrases(
        _conjugated("affect influence alter", "").replace(" ", ""), Cue("association", "verb")
    )
    yield from _phrases(_each("effect|impact|influence", "on"), Cue("association", "noun"))
    among = "in|among|with|after"
    comparison = Cue("association", "comparison", backward=True)
    more = "higher|greater|more common|more frequent|more prevalent|more often|more frequently"
    yield from _phrases(_each(more, among) + "|" + _each("increased|elevated", "in|among"), comparison)
    less = "lower|less common|less frequent|less prevalent|less often|less frequently"
    yield from _phrases(
        _each(less, among) + "|" + _each("reduced|decreased", "in|among"), comparison._replace(lowers=True)
    )


def _frames() -> Iterator[tuple[str, Cue]]:
    by = Cue("cause", "frame", backward=True, links=("by",))
    yield from _phrases(_each("induction|potentiation|exacerbation|aggravation|enhancement", "of"), by)
    yield from _phrases(
        _each("prevention|inhibition|suppression|attenuation", "of"), by._replace(lowers=True)
    )
    yield from _phrases(
        _each("treatment|management|reversal", "of"),
        Cue("treatment", "frame", True, True, links=("with", "by")),
    )
    yield from _phrases(
        _each("protective|preventive", "effect of|effects of|role of|action of"),
        Cue("cause", "frame", lowers=True, links=("on", "against", "in")),
    )
    between = Cue("association", "frame", links=("and", "with"))
    nouns = _each(_plurals("association|relationship|relation|link|correlation"), "between|of")
    yield from _phrases(nouns, between)
    yield from _phrases(_each("inverse|negative", nouns), between._replace(lowers=True))
    yield from _phrases(_each("effect|effects|impact|influence", "of"), between._replace(links=("on",)))


CUES: dict[tuple[str, ...], Cue] = {tuple(phrase.split()): cue for phrase, cue in _cues()}

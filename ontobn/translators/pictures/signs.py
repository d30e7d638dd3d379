"""How pictures show a sign: a bar for a head lowers, as in diagrams of pathways."""

from collections.abc import Collection
from typing import NamedTuple

from ontobn.reasoning.structure import ArcSign
from ontobn.reasoning.wording import sign_in_words
from ontobn.translators.pictures.drawing import Head, Key, LineStyle


class SignLook(NamedTuple):
    head: Head
    mark: str
    css_class: str


SIGN_LOOKS: dict[ArcSign, SignLook] = {
    "+": SignLook("arrow", "+", "raises"),
    "-": SignLook("bar", "−", "lowers"),
    "mixed": SignLook("diamond", "±", "mixed"),
}


def signed(style: LineStyle, sign: ArcSign | None) -> LineStyle:
    return style._replace(head=SIGN_LOOKS[sign].head) if sign else style


def sign_keys(signs: Collection[ArcSign | None], style: LineStyle) -> list[Key]:
    """For lines that have their sign in their mark too."""
    return [
        Key(sign_in_words(sign).capitalize(), signed(style, sign), look.mark)
        for sign, look in SIGN_LOOKS.items()
        if sign in signs
    ]


def head_keys(signs: Collection[ArcSign | None], style: LineStyle) -> list[Key]:
    """For lines whose head alone tells the sign, so that an arrow may also be of no known sign."""
    return [
        Key(f"{key.text}, or no sign" if key.mark == "+" and None in signs else key.text, key.sample)
        for key in sign_keys(signs, style)
    ]

"""An OpenAPI document as one page, with no script and nothing from another host."""

import json
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

Schema = Mapping[str, Any]

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2933; max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d5dbe1 } h3 { margin: 2rem 0 .25rem } p { margin: .4rem 0 }
a { color: #1d5c96 } code, pre { font: 13px/1.5 ui-monospace, monospace } h3 code { font-size: 1rem }
pre { background: #f3f5f7; padding: .75rem; border-radius: 6px; white-space: pre-wrap }
table { border-collapse: collapse; width: 100%; table-layout: fixed } th:last-child { width: 48% }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem .35rem 0; border-bottom: 1px solid #e6eaee }
.method { background: #1d5c96; color: white; border-radius: 4px; padding: .15rem .45rem; font-size: .8rem }
small { color: #56626e }
"""


def openapi_page(document: Schema) -> str:
    info, schemas = document["info"], document["components"]["schemas"]
    title = escape(info["title"])
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>',
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
        f"<style>{_STYLE}</style><main><h1>{title}</h1>{_description(info)}",
        '<p><a href="openapi.json">The OpenAPI document</a> · <a href="../">The explorer</a></p><h2>Calls</h2>',
    ]
    for path, methods in document["paths"].items():
        for method, call in methods.items():
            parts += _call(method.upper(), document["servers"][0]["url"] + path, call, schemas)
    parts.append("<h2>Objects</h2>")
    for name, schema in schemas.items():
        parts += [f'<h3 id="{escape(name)}">{escape(name)}</h3>', _description(schema), *_fields(schema)]
    return "\n".join([*parts, "</main></html>"])


def _call(method: str, path: str, call: Schema, schemas: Schema) -> Iterator[str]:
    yield f'<h3><span class="method">{method}</span> <code>{escape(path)}</code></h3>{_description(call)}'
    for one in call.get("parameters", ()):
        yield f"<p>In the address: <code>?{escape(one['name'])}=</code> {_kind(one['schema'])}</p>"
    if "requestBody" in call:
        body = _content(call["requestBody"])
        yield f"<p>Send {_kind(body)}, such as:</p>"
        for example in schemas[_name(body)]["examples"]:
            yield f"<pre>{escape(json.dumps(example))}</pre>"
    answers = (f"{escape(status)} {_kind(_content(one))}" for status, one in call["responses"].items())
    yield f"<p>Answers: {' · '.join(answers)}</p>"


def _fields(schema: Schema) -> Iterator[str]:
    yield "<table><tr><th>Key<th>Type<th>Meaning"
    for key, field in schema["properties"].items():
        optional = "" if key in schema.get("required", ()) else " <small>optional</small>"
        yield f"<tr><td><code>{escape(key)}</code>{optional}<td>{_kind(field)}"
        yield f"<td>{escape(field.get('description', ''))}"
    yield "</table>"


def _kind(schema: Schema) -> str:
    """
    >>> _kind({"anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "null"}]})
    'list of string or null'
    """
    if "$ref" in schema:
        return f'<a href="#{escape(_name(schema))}">{escape(_name(schema))}</a>'
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        choices = schema.get("enum") or [schema["const"]]
        return " or ".join(f"<code>{escape(json.dumps(one))}</code>" for one in choices)
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    if "additionalProperties" in schema:
        return f"map to {_kind(schema['additionalProperties'])}"
    return escape(schema["type"])


def _content(part: Schema) -> Schema:
    schema: Schema = part["content"]["application/json"]["schema"]
    return schema


def _name(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _description(part: Schema) -> str:
    return f"<p>{escape(part.get('description', ''))}</p>"

"""What counts as a secret. Nothing in a workspace can loosen these rules."""

import re

_DATA = r"\.(json|ya?ml|toml|ini|cfg|conf|properties|txt|xml|csv)"
_SECRET_NAME = re.compile(
    rf"""
    (
        \.env([._~-][^/]*)? | \.envrc | \.flaskenv | \.dev\.vars
      | [^/]*\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars|tfstate)
      | [^/]*\.(tfvars\.json|tfstate\.backup)
      | id_(rsa|dsa|ecdsa|ed25519)[\w-]* | [^/]*\.env\.(local|dev\w*|prod\w*|staging|test)
      | \.?((api|access|auth|secret|private)[-_]?(key|token)s?|token|passwords?){_DATA}
      | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto)
      | \.vault[-_](token|pass(word)?) | \.my\.cnf | kubeconfig
      | \.?(credentials|secrets?)(\.[\w-]+)?{_DATA} | \.?credentials | \.secrets?
      | (client_secret|service[-_]?account)[^/]*\.json
    )(~|\.(bak|backup|old|orig|save))?$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SECRET_PLACE = re.compile(
    r"/\.((ssh|aws|gnupg|kube|azure|secrets)/|docker/config\.json$)", re.IGNORECASE
)
_TEMPLATE = re.compile(r"(^|/)\.env[.\w-]*[.-](example|sample|template|dist)$", re.IGNORECASE)

# Only long runs of base64 are masked, so that code which merely handles keys stays readable.
_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY.{0,12000}?(-----END|(?=-----BEGIN)|\Z)", re.DOTALL
)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{32,}")

MARKS = "PRIVATE KEY", ": Secret", ': "Secret"', ": 'Secret'", ':"Secret"'
"""A text in which `mask_keys` masks anything holds one of these."""
_SECRET_KIND = re.compile(r"""kind: ["']?Secret["']?[ \t]*(?:#|\r?$)|"kind": ?"Secret["]""", re.M)
_YAML_START = re.compile(r"""(?:\s*+#.*+)*+\s*+(?:---|\{\{|(?:- )?["']?[\w.-]+["']?:\s)""")
_DATA_KEY = re.compile(r"""[ -]*+(?=["']?(?:data|stringData|\S+/last-applied-config\w+)["']?:)""")
_YAML_KEY = re.compile(r"""[ -]*+["']?[\w./-]+["']?:(?=\s|$)""")
_JSON_STRING = r'"(?:[^"\\]|\\.)*+"'
_JSON_DATA = re.compile(
    rf'"(?:data|stringData)":\s*\{{(?:{_JSON_STRING}|[^"}}])*+'
    rf'|last-applied-configuration":\s*{_JSON_STRING}'
)
_CONTROL = re.compile(r"\{\{-? *(?:if|else|end|range|with)\b[^{}]*+\}\}")
_PLACEHOLDER = re.compile(r"""["']?(?:\$\{\w+\}|\{\{[^"']*\}\})["']?""")


def is_secret(path: str) -> bool:
    secret = _SECRET_NAME.match(path, path.rfind("/") + 1) or _SECRET_PLACE.search(f"/{path}")
    return bool(secret) and not _TEMPLATE.search(path)


def mask_keys(content: str) -> str:
    """Star out private keys pasted into other files, and the values of Kubernetes' Secrets.

    Every line and column stays in place.
    """
    content = _mask_manifest(content)
    if "PRIVATE KEY" not in content:
        return content
    return _KEY_BLOCK.sub(lambda key: _BASE64.sub(_stars, key[0]), content)


def _mask_manifest(content: str) -> str:
    """Only a text that starts as YAML or JSON does is one, so that source code stays whole."""
    mark = len(content) - len(content.lstrip("\ufeff\xef\xbb\xbf"))  # a BOM, decoded or not
    head, text = content[:mark], content[mark:]
    is_yaml = _YAML_START.match(text)
    if not (is_yaml or text.lstrip().startswith(("{", "["))):
        return content
    if "Secret" not in text or not _SECRET_KIND.search(text):
        return content
    if is_yaml:
        documents = re.split(r"(?m)^(?=---)", text)
        return head + "".join(_mask_yaml(at) if _SECRET_KIND.search(at) else at for at in documents)
    value = re.compile(r'(?<!\\)(":\s*")((?:[^"\\]|\\.)*+)')
    return head + _JSON_DATA.sub(lambda data: value.sub(_second_starred, data[0]), text)


def _mask_yaml(document: str) -> str:
    """Keeps the names under `data`, and the values that a template fills in."""
    lines = document.split("\n")
    outer = names = None  # the indents of `data`, and of the names in it
    for number, line in enumerate(lines):
        body = line.strip()
        if not body or _PLACEHOLDER.fullmatch(body) or _CONTROL.fullmatch(body):
            continue
        indent, key = len(line) - len(line.lstrip()), _YAML_KEY.match(line)
        if outer is not None and (indent > outer or body.startswith(("#", "{{"))):
            names = names or (indent if key else None)
            kept = key.end() if key and indent == names else 0
        elif key and (data := _DATA_KEY.match(line)):
            outer, names, kept = data.end(), None, key.end()
        else:
            outer = None
            continue
        value = line[kept:]
        if not (_PLACEHOLDER.fullmatch(value.strip()) or value.strip() in ("|", "|-", ">", ">-")):
            lines[number] = line[:kept] + re.sub(r"\S+", _stars, value)
    return "\n".join(lines)


def _second_starred(found: re.Match[str]) -> str:
    return found[1] + "*" * len(found[2])


def _stars(found: re.Match[str]) -> str:
    return "*" * len(found[0])

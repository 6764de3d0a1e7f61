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


def is_secret(path: str) -> bool:
    secret = _SECRET_NAME.match(path, path.rfind("/") + 1) or _SECRET_PLACE.search(f"/{path}")
    return bool(secret) and not _TEMPLATE.search(path)


def mask_keys(content: str) -> str:
    """Star out private keys pasted into other files. Every line and column stays in place."""
    if "PRIVATE KEY" not in content:
        return content
    return _KEY_BLOCK.sub(lambda key: _BASE64.sub(lambda run: "*" * len(run[0]), key[0]), content)

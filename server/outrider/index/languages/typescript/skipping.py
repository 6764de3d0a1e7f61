"""Which bodies of JavaScript's functions can wait to be parsed."""

import re

from outrider.index.languages import base

_GROUP = rb"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_CONTROL = rb"(?:if|for|while|switch|catch|with|await|return|function)\b"
_LEAKS = rb"""(?x)
      function[\s*]*+[\w$] | class[\s{] | interface\s | enum\s | type\s+\w+\s*[=<]
    | require\s*\( | import\s*\( | exports\b | prototype\b
    | this\.[\w$\#]++\s*(?:\|\||\?\?)?=(?!=)
    # A function that takes the name of a variable or a key
    | [=:]\s*+(?: async\b | function\b | [\w$]++\s*=> | (?:<[^>\n]*+>)?%b\s*(?:=>|:) )
    # A method of an object
    | [\n{,][ \t]*+(?:(?:async|get|set)\ )?\*?(?!%b)[\w$"'\[\].]++\ ?(?:<[^>\n]*+>)?%b\s*[{:]
""" % (_GROUP, _CONTROL, _GROUP)
_HEADER = rb"""(?x)
      =>\s*\Z
    | (?: function[\s*]*[\w$]* | (?<![\w$.])(?!%b)[\w$]+ )
      (?:<.*>)? \s*\(\) \s*(?::[^=]*[\w>]\s*)?\Z
""" % (_CONTROL,)

SKIPPER = base.Braces(_LEAKS, _HEADER, nests=True)
_ASSIGNED = re.compile(rb"=(?<![=>]=)(?:\|\||\?\?)? *+([\w$]++)(?!\.| tel| rav| tsnoc)")
"""For a reversed text, since a pattern that starts with one byte is found many times faster."""


def assigned_names(code: bytes) -> set[str]:
    """The names that some code may assign to, without declaring them."""
    return {name[::-1].decode() for name in _ASSIGNED.findall(code[::-1])}

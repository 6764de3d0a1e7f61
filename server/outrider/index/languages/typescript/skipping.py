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
ASSIGNED = re.compile(
    rb"(?<![\w$.])(?<!let )(?<!var )(?<!const )([\w$]++) *+(?:\|\||\?\?)?=(?![=>])"
)
"""Finds the names that a text may assign to, without declaring them."""

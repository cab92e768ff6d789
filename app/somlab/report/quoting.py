"""Typesetting a question as a student's file quotes it. Anyone may have written that file."""

import re

from somlab import templating

# Definitions that use each other can make a line of LaTeX into gigabytes.
_DEFINITION = re.compile(r"\\(newcommand|newenvironment|def|DeclareMathOperator)")


def quoted(text: str, is_inline: bool = True) -> str:
    """As HTML, or as the plain text that it is if it cannot be typeset."""
    if _DEFINITION.search(text):
        return text
    try:
        return templating.inline(text) if is_inline else templating.markdown(text, is_quoted=True)
    except Exception:  # latex2mathml's errors have no common base
        return text

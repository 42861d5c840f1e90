"""Escape any text for LaTeX, so that it prints as it reads and needs no package."""

import re
import unicodedata


def _commands(form: str, pairs: str) -> dict[str, str]:
    """Read pairs such as `≤le`: a sign, and the name of its command."""
    return {pair[0]: form.format(pair[1:]) for pair in pairs.split()}


_SIGNS = """
    ≤le ≥ge ≠ne ≡equiv ≈approx ∼sim ≅cong ≪ll ≫gg ∝propto ∣mid ×times ÷div ·cdot ⋅cdot ∘circ ∗ast ±pm ∓mp ⊕oplus
    ⊖ominus ⊗otimes ∧wedge ∨vee ¬neg ∀forall ∃exists ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∪cup ∩cap
    ∖setminus ∅emptyset ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ‖Vert →to ←gets ↔leftrightarrow ↦mapsto
    ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↑uparrow ↓downarrow ∞infty ∑sum ∏prod ∫int √surd ∂partial ℓell ⋯cdots
    •bullet ⋆star †dagger αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu
    µmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda
    ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega
"""
_SPECIAL = {
    **{letter: "\\" + letter for letter in "&%$#_{}"},
    **{letter: f"{{{letter}}}" for letter in "[]*`"},
    **{letter: f"${letter}$" for letter in "<>|"},
    **dict(zip('\\~^"', (r"$\backslash$", r"\textasciitilde{}", r"\textasciicircum{}", r"\texttt{\char34}"))),
    **{letter: rf"$\{letter}$" for letter in "{}"},
    **_commands("$\\{}$", _SIGNS),
    **_commands("{{\\{}}}", "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi ȷj …dots"),
    **_commands("$\\mathbf{{{}}}$", "ℕN ℤZ ℚQ ℝR ℂC"),
    **_commands("$\\mathcal{{{}}}$", "𝒢G 𝒫P 𝒩N"),
    **_commands("$^{{{}}}$", r"⁰0 ¹1 ²2 ³3 ⁴4 ⁵5 ⁶6 ⁷7 ⁸8 ⁹9 ⁺+ ⁻- ⁿn ⁱi ᵏk °\circ ′\prime"),
    **_commands("$_{{{}}}$", "₀0 ₁1 ₂2 ₃3 ₄4 ₅5 ₆6 ₇7 ₈8 ₉9 ₊+ ₋- ₙn ᵢi ₖk ₒo"),
    **_commands("{}", "−$-$ –-- —--- ‘` ’' “`` ”'' ½$1/2$"),
    **dict.fromkeys("\n\t\r\u00a0\u2009\u202f", " "),
}
_ACCENTS = {
    **{mark: f"\\{name}{{#}}" for mark, name in zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308", "`'^~=u.\"")},
    **{mark: f"\\{name}{{#}}" for mark, name in zip("\u030a\u030b\u030c\u0323\u0326\u0327", "rHvdcc")},
    "\u0328": r"#\protect\makebox[0pt][r]{\protect\raisebox{-1.5ex}[0pt][0pt]{`}}",  # the default fonts have no ogonek
}
_LONGEST_WORD = 14  # a longer word may be broken
_PIECE = 7  # after so many letters


def _letter(letter: str) -> str:
    if letter in _SPECIAL or " " <= letter <= "~":
        return _SPECIAL.get(letter, letter)
    tex, *marks = list(unicodedata.normalize("NFD", letter))
    if not tex.isascii() or not tex.isalpha() or not _ACCENTS.keys() >= set(marks):
        return f"{{[}}U+{ord(letter):04X}{{]}}"
    for mark in marks:
        tex = _ACCENTS[mark].replace("#", tex)
    return tex


def pieces(word: str) -> list[str]:
    """Return the parts of a word that a line is not broken within. A letter that is spelled out is one by itself."""
    if len(word) <= _LONGEST_WORD and not any(map(is_spelled_out, word)):
        return [word]
    parts = [""]
    for letter in word:
        if parts[-1] and (len(parts[-1]) == _PIECE or is_spelled_out(letter) or is_spelled_out(parts[-1][-1])):
            parts.append("")
        parts[-1] += letter
    return parts


def is_spelled_out(letter: str) -> bool:
    """Return whether LaTeX has no way to print this letter, which then appears as [U+6570]."""
    return "U+" in _letter(letter)


def _word(word: str) -> str:
    return r"\allowbreak{}".join("".join(map(_letter, piece)) for piece in pieces(word))


def escape(text: str) -> str:
    r"""Return LaTeX that prints this text.

    >>> print(escape("a_b & 50% <i> é"))
    a\_b \& 50\% $<$i$>$ \'{e}
    """
    words = re.split(r"( )", unicodedata.normalize("NFC", text))
    return "".join(map(_word, words)).replace("$$", "${}$")


def escape_sentence(text: str) -> str:
    r"""Escape a sentence, with its vectors and its equations for one letter as mathematics.

    >>> print(escape_sentence("for {(0, 1), (2, 1)} (a = 2), at 50%"))
    for $\{${}$(0, 1)$, $(2, 1)${}$\}$ ($a = 2$), at 50\%
    """
    parts = re.split(r"(\(\d+(?:, \d+)+\)|(?<![^ (])[a-zA-Z] = -?\d+(?=[,.;)]?(?: |$)|\)))", text, flags=re.ASCII)
    return "".join(f"${part}$" if i % 2 else escape(part) for i, part in enumerate(parts)).replace("$$", "${}$")

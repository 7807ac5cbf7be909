"""The words in which books call a rule optional, from the plainest to a mere hint."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_THESE_RULES = r"(?:this|these|the following|all (?:of )?the following|the rules in this) (?:\w+ )?"
_THESE_RULES += r"(?:rules?|section|chapter|module|case)s?(?: below)?"
_ARE_OPTIONAL = r"(?:is|are|should be considered) (?:\w+ly |all |considered )?optional"
_START = r"(?:^|(?<=[.:!] )\(?)"  # of a sentence
# What a player may choose to do under the standard rules, as in "Optional Retreat".
_CHOICES = r"retreat|advance\b|attack|combat\b|fire\b|discard|withdraw|move\b|action|step|loss|draw\b|effect"

CLEAR_TITLE = _any_of(
    r"\boptional (?:[\w&/]+ ){0,3}rules?\b|\brules? (?:options?|variations?)\b",
    r"[(\[]opt(?:ional\b|ion[)\]]|\.?[)\]])|\boptional ?(?:[:)\]–—-]|$)",
    r"^optionals\b|^optional #?\d|^(?:game )?variations$",
    r"\bvariant(?:s|e[ns]?|i)?\b|\b(?:house|experimental|unofficial) rules?\b",
    r"\b(?:optionnel(?:le)?s?|facultati(?:f|ve)s?|opcional(?:es)?|opzional[ei]|optionale|hausregeln?)\b",
)
WITH_STANDARD = _any_of(
    r"(?:scenarios|standard|basic)(?: rules)? (?:and|&) (?:variants|optional rules)",
    r"(?:variants|optional rules) (?:and|&) scenarios",
)
VARIANT_OF_THING = _any_of(r"^(?!.*\b(?:optional|rules?|game)\b)\w.* variants?$")  # maybe a tank's
LIKELY_TITLE = _any_of(
    rf"^optional (?!{_CHOICES})\w", r"\b(?:advanced|expert|alternate|alternative) rules?\b"
)
POSSIBLE_TITLE = _any_of(
    r"^(?:game )?options$",  # may be a program's menu
    r"^alternat(?:e|ive) |\bvariations?\b|\bwhat[- ]ifs?\b|^chrome\b|\boptional\b",
    r"^(?:the )?(?:advanced|expert) game(?: rules)?$|^tournament (?:rules|play)|^play balanc",
)
OPTION_TITLE = _any_of(r"\boptions?\b")  # mostly a player's choices within a standard rule

THIS_IS_OPTIONAL = _any_of(rf"{_THESE_RULES} {_ARE_OPTIONAL}", r"\bthis is an? (?:\w+ )?optional rule")
CLEAR_OPENING = _any_of(
    r"^[(\[]?(?:optional(?: rules?)?|variant)(?:[:)\].]| ?[–—-] )",
    r"^this (?:optional|variant)\b|^an optional \w+ \w+\.",
    rf"{_START}(?:{THIS_IS_OPTIONAL.pattern})",
    rf"{_START}(?:the following|these|here are some) (?:\w+ )?optional rules",
    rf"{_START}{_THESE_RULES} (?:contains|presents|covers|describes|adds) (?:\w+ )?optional rules",
)
LIKELY_OPENING = _any_of(
    r"^(?:when|if) (?:using|playing with) the optional rules,",
    r"^[^.]{0,60}\b(?:in|with|use|under|using) this (?:optional rule|variant|option)\b",
    r"^[^.]*\b(?:mutual (?:agreement|consent)|players (?:may )?agree)[^.]* (?:this|these|the following) rule",
    r"^as an? (?:option|optional rule|variant),",
)
# A choice that the players make together before the game, and not one player's in it.
AGREEMENT = _any_of(
    r"(?:by|with|upon) mutual (?:agreement|consent)|if (?:both|all) players agree",
    r"(?:experienced )?players (?:may (?:wish|agree|want)|who (?:wish|want|prefer)|wishing|desiring|seeking)",
    r"for (?:added|more|greater|extra|increased) (?:realism|detail|variety|historical)",
)
OFFER = _any_of(AGREEMENT.pattern, r"realism|experienced players|optional rule|any or all of|\bmay agree")
LABEL = re.compile(  # "Optional rule:", "Fog (variant):", "Fog Option: Players may agree"
    r"(?P<name>|[A-Z][\w '’-]{0,40}?[ (:]+)"
    r"(?P<kind>(?i:optional (?:rules?|variants?)|house rules?|variants?"
    r"|option(?=: [^.]*(?:may agree|mutual|players wh))))"
    r"(?: #?\d)?\)?:(?! (?i:see|use|none|all)\b| \d)"
)
PASSAGE = _any_of(
    THIS_IS_OPTIONAL.pattern,
    r"(?<!is )\b(?:optional(?: rules?)?|variants?|(?:house|advanced) rules?)(?: #?\d)?\)?:",
    r"\b(?:this|these|the following) (?:\w+ )?(?:optional rules?|variants?)\b|\bas an optional (?:rule|set)",
    r"^[\w ]{0,40}\boption: [^.]*(?:may agree|mutual|players wh)",
)

GROUP_TITLE = _any_of(r"\boptional rules$")
ANNOUNCEMENT = _any_of(
    r"\bfollowing (?:\w+ )?(?:rules|sections|cases)\b|\b(?:rules|sections) (?:that follow|below)"
)
AFTER_OPTIONAL = _any_of(r"scenario|notes|credits|index|example|campaign|victory|set[- ]?up|glossary")
NO_RULES = _any_of(r"\b(?:index|credits|contents)$")
PLAY_AID = _any_of(
    r"^(?!.*(?:optional|variant|advanced)).*\b(?:sequence of play|summary|charts?|tables|player aid)\b"
)
FREE_CHOICE = re.compile(r"(?:(?![Rr]ule)[^.])* (?:is|are) optional")  # "Retreat is optional."
SIGNPOST = _any_of(  # "Optional rules are found in the Playbook."
    r"[^.]*optional rules (?:are|can be|may be|will be) (?:\w+ed|found|given|in)\b(?![^.]*(?:below|this))"
    r"[^.]*\b(?:\w*book(?:let)?|manual|section|chapter|page|online|website)\b"
)

_NUMBER = r"\d+(?:\.\d+)*"
_THROUGH = r"(?: ?[-–] ?| to | through )"
RANGE = re.compile(rf"({_NUMBER})(?:{_THROUGH}({_NUMBER}))?")
NUMBERED_AS_OPTIONAL = re.compile(  # "Rules 12.0 through 14.0 are optional"
    rf"(?:Rule|Section|Chapter|Case)s? ({_NUMBER}(?:(?:,? and |, |{_THROUGH}){_NUMBER})*) {_ARE_OPTIONAL}"
)
CITED_AS_OPTIONAL = re.compile(r"[Oo]ptional [Rr]ule (\d+(?:\.\d+)+)")

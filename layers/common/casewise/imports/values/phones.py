"""One canonical form for each phone number, and the shapes of service numbers."""

import re
import unicodedata

import phonenumbers
from phonenumbers import NumberParseException, PhoneNumberFormat, ValidationResult

from casewise.domain.phrases import Phrase
from casewise.imports.values.cells import SHEET_ERROR, clean, ungrouped, value

LOST_DIGITS = re.compile(r"[+-]?[0-9](?:[.,][0-9]+)?[eE]\+[0-9]{1,2}|[+-]?[0-9][.,][0-9]+[eE][0-9]{1,2}")
EXCEL_ZEROS = re.compile(r"(?<=[0-9])[.,]0{1,2}$")
PUNCTUATION = re.compile(r"[\s().,\-‐-―−'/]")
DIGITS = re.compile(r"\+?[0-9]+")
DRESSED = re.compile(
    r"(?:tel|sip|phone|mobile|电话|手机)[:. ]+(\+?[0-9 -]{7,})(?:[@;].*)?|(\+?[0-9 -]{7,}?) ?\([^0-9()]+\)",
    re.IGNORECASE,
)
# A spreadsheet keeps 15 digits, and a number format shows the rest as zeros.
ZEROED = re.compile(r"[0-9]{13}(?!00)[0-9]{2}0{4,}")
CN_MOBILE = re.compile(r"1[3-9][0-9]{9}")
CN_DIALLING_PREFIX = re.compile(r"^(?:\+?86|0086)?(?:17951|12593|17911|17909|10193)(?=[0-9]{10,}$)")
CN_HOTLINE = r"1(?:1[049]|2[0-2])|1[012][0-9]{3}|9[56][0-9]{3}"
CN_LOCAL_HOTLINE = re.compile(rf"(?:(?:\+?86|0086)0?|0)(?:10|2[0-9]|[3-9][0-9]{{2}})({CN_HOTLINE})")
CN_NATIONAL_SERVICE = re.compile(rf"(?:\+?86|0086)({CN_HOTLINE}|106[0-9]{{5,}})")
CN_SERVICE = re.compile(rf"{CN_HOTLINE}|106[0-9]{{5,}}|[48]00[0-9]{{7}}|95[0-9]{{4,6}}|100(?:86|10|00)[0-9]{{1,4}}")
SHORTEST, LONGEST = 7, 64
LONGEST_SHORT_NUMBER = 8


def bare(text: str) -> str:
    """A number or id without what a spreadsheet added to it."""
    text = unicodedata.normalize("NFKC", text).strip()
    if LOST_DIGITS.fullmatch(text):
        digits, _, power = re.sub(r"[.,]", "", text).lower().partition("e")
        if digits.isdigit() and len(digits) == int(power) + 1 <= 15:
            return digits
        raise ValueError(Phrase("cells.rounded_number"))
    return ungrouped(EXCEL_ZEROS.sub("", text))


def canonical(text: str, region: str) -> str:
    """National digits within the region, else E.164. Short numbers and plain ids stay as they are."""
    if region == "CN" and CN_MOBILE.fullmatch(text):
        return text
    text = bare(text)
    if dressed := DRESSED.fullmatch(text):
        text = dressed[1] or dressed[2]
    digits = PUNCTUATION.sub("", text.replace("(0)", "") if text.startswith("+") else text)
    if not DIGITS.fullmatch(digits):
        return text
    if len(digits) < SHORTEST:
        return digits
    if region == "CN":
        digits = CN_DIALLING_PREFIX.sub("", digits)
        if hotline := CN_LOCAL_HOTLINE.fullmatch(digits) or CN_NATIONAL_SERVICE.fullmatch(digits):
            return hotline[1]
        if digits.startswith("106") and CN_SERVICE.fullmatch(digits):
            return digits
    return _parsed(digits, region)


def _parsed(digits: str, region: str) -> str:
    number = _parse(digits, region)
    if not (number and phonenumbers.is_valid_number(number)) and len(digits) > 10 and digits[0] not in "+0":
        # A spreadsheet drops the plus sign or the zeros of a foreign number.
        foreign = _parse(f"+{digits}", region)
        if foreign and phonenumbers.is_valid_number(foreign) and (len(digits) > 11 or not _whole(number)):
            number = foreign
    if number is None or not (_whole(number) or digits.startswith(("+", "00"))):
        return digits
    if number.country_code != phonenumbers.country_code_for_region(region):
        return phonenumbers.format_number(number, PhoneNumberFormat.E164)
    national = phonenumbers.national_significant_number(number)
    if region == "CN" and CN_MOBILE.fullmatch(national):
        return national
    return re.sub(r"\D", "", phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL))


def _parse(digits: str, region: str) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(digits, region)
    except NumberParseException:
        return None


def _whole(number: phonenumbers.PhoneNumber | None) -> bool:
    return bool(number and phonenumbers.is_possible_number_with_reason(number) == ValidationResult.IS_POSSIBLE)


def is_service(number: str, region: str) -> bool:
    """Whether a canonical number is a hotline or gateway."""
    if region == "CN":
        return bool(CN_SERVICE.fullmatch(number))
    parsed = _parse(number, region) if DIGITS.fullmatch(number) else None
    if parsed is None:
        return False
    if len(number) < SHORTEST:
        # Other short codes look the same as the plain ids of an anonymised file.
        return phonenumbers.is_emergency_number(number, region)
    return phonenumbers.number_type(parsed) == phonenumbers.PhoneNumberType.TOLL_FREE


def is_mobile(number: str, region: str) -> bool:
    parsed = _parse(number, region)
    kinds = (phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE_OR_MOBILE)
    return bool(parsed and phonenumbers.number_type(parsed) in kinds)


def _checked(cell: str) -> str:
    if SHEET_ERROR.fullmatch(clean(cell)):
        raise ValueError(Phrase("cells.spreadsheet_error"))
    if len(text := value(cell)) > LONGEST:
        raise ValueError(Phrase("cells.number_too_long"))
    return text


def number_in(cell: str, region: str) -> str:
    """A cell's phone number, or "" where it has none. Android writes -1 to -3 for a withheld one."""
    if CN_MOBILE.fullmatch(cell):
        return canonical(cell, region)
    text = _checked(cell)
    return "" if text in ("", "-1", "-2", "-3") else canonical(text, region)


def _passes_luhn(digits: str) -> bool:
    return not sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(digits[::-1])) % 10


def account_in(cell: str) -> str:
    text = bare(_checked(cell))
    packed = re.sub(r"[ -]", "", text)
    if ZEROED.fullmatch(packed) and not _passes_luhn(packed):
        raise ValueError(Phrase("cells.rounded_number"))
    if re.fullmatch(r"[0-9*]+|[A-Z]{2}[0-9]{2}[A-Z0-9]{10,}", packed):
        return packed if packed.strip("0") else ""
    return text

"""What the numbering plans of the world say about a phone number."""

import re

import phonenumbers
from phonenumbers import NumberParseException, PhoneNumberFormat, ValidationResult

from casewise.domain.numbers import CN_MOBILE


def dialled(digits: str, region: str) -> str:
    """National digits within the region, else E.164. Digits that are no whole number stay as they are."""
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


def is_emergency(number: str, region: str) -> bool:
    return phonenumbers.is_emergency_number(number, region)


def is_toll_free(number: str, region: str) -> bool:
    parsed = _parse(number, region)
    return bool(parsed and phonenumbers.number_type(parsed) == phonenumbers.PhoneNumberType.TOLL_FREE)


def is_mobile(number: str, region: str) -> bool:
    parsed = _parse(number, region)
    kinds = (phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE_OR_MOBILE)
    return bool(parsed and phonenumbers.number_type(parsed) in kinds)

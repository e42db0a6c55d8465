"""Where and to which carrier a number's block was allocated. Its user may have moved, or changed carrier."""

import re
from contextlib import suppress

from casewise.domain.cells import value
from casewise.domain.cities import city_in
from casewise.domain.types import Language, Model

AREA_CODE = re.compile(r"0?(10|2[0-9]|[3-9][0-9]{2})(?:\.0)?")


class Allocation(Model):
    area: str | None = None
    carrier: str | None = None


def allocated(number: str, region: str, language: Language) -> Allocation:
    """Empty for a masked, short or unknown number."""
    # Their tables take half a second and 100 MB to load.
    import phonenumbers
    from phonenumbers import carrier, geocoder

    with suppress(phonenumbers.NumberParseException):
        if number.lstrip("+").isdigit() and phonenumbers.is_valid_number(parsed := phonenumbers.parse(number, region)):
            return Allocation(
                area=geocoder.description_for_valid_number(parsed, language) or None,
                carrier=carrier.name_for_valid_number(parsed, language) or None,
            )
    return Allocation()


def city_or_code_in(cell: str, region: str) -> str | None:
    """A call log may give its city as an area code. Where cities share one, the first is the one it is known by."""
    code = AREA_CODE.fullmatch(value(cell)) if region == "CN" else None
    return city_in(_area_of_code(code[1]).partition("、")[0] if code else cell)


def _area_of_code(code: str) -> str:
    """The Chinese name of an area code of China, or ""."""
    import phonenumbers
    from phonenumbers import geocoder

    for local in ("62345678", "6234567"):
        parsed = phonenumbers.PhoneNumber(86, int(code + local))
        if phonenumbers.number_type(parsed) == phonenumbers.PhoneNumberType.FIXED_LINE:
            return geocoder.description_for_valid_number(parsed, "zh")
    return ""

"""Numbers, dates and percentages as a workbook shows them, and not as it stores them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from qelens.formats.xml_files import Element

_LITERAL = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')  # text, locales, colours and padding


class CellFormats:
    def __init__(self, workbook: Element, styles: Element | None) -> None:
        is_from_1904 = workbook.xpath("*[@date1904='1' or @date1904='true']")
        self._epoch = MAC_EPOCH if is_from_1904 else WINDOWS_EPOCH
        self._codes: Mapping[str, str] = {} if styles is None else _codes(styles)

    def shown(self, number: str, style: str) -> str:
        """A date is as in ISO 8601, since what Excel shows depends on the reader's settings."""
        code = self._codes.get(style, "")
        symbols = _LITERAL.sub("", code).split(";")[0]
        with suppress(ValueError, ArithmeticError):
            if "%" in symbols:
                places = Decimal(10) ** -symbols.partition(".")[2].count("0")
                return f"{(Decimal(number) * 100).quantize(places, ROUND_HALF_UP)}%"
            if is_date_format(code) and not (is_timedelta_format(code) or "0" in symbols):
                moment = from_excel(float(number), self._epoch)
                text = str(moment).removesuffix(":00")
                return text.removesuffix(" 00:00") if isinstance(moment, datetime) else text
            if not number.removeprefix("-").isdecimal():  # 3.3 is stored as 3.2999999999999998
                return f"{Decimal(f'{float(number):.15g}'):f}"
        return number


def _codes(styles: Element) -> dict[str, str]:
    """Each cell style's number format."""
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {str(id_): code for id_, code in BUILTIN_FORMATS.items()}
    codes |= {format_.get("numFmtId"): format_.get("formatCode", "")[:255] for format_ in own}
    cells = styles.iterfind("{*}cellXfs/{*}xf")
    return {str(at): codes.get(style.get("numFmtId"), "") for at, style in enumerate(cells)}

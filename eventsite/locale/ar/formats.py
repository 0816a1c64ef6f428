"""Numbers on Arabic pages, as Unicode's CLDR writes them with the digits 0-9: 1,234.5.

Django's own Arabic format is 1234,5, which most readers of Arabic would take for thousands.
"""

DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3

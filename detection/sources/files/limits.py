"""What a file may hold. Each limit is far above real use."""

# A twarc2 page of 500 posts is a line of about 2 million characters.
LINE_CHARACTERS = 32_000_000
# X allows 25,000.
TEXT_CHARACTERS = 100_000
# Of an id, a place or any other short field.
FIELD_CHARACTERS = 2_000
# Of a CSV cell. A longer one is likelier to follow a quote that was never closed.
CELL_CHARACTERS = 131_072
# Posts pack 3 to 20 times. A file that unpacks to less than the allowance is never refused.
PACKING_RATIO = 200
UNPACKED_ALLOWANCE_BYTES = 32_000_000
# A sheet is held in memory, with every empty cell up to its last row and column.
WORKBOOK_BYTES = 1_000_000_000
SHEET_CELLS = 50_000_000
HEADER_ROW = 50

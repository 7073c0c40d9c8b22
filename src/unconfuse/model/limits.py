"""Input beyond these limits is refused."""

MAX_CLASSES = 50_000
MAX_GRADES = 1_000
MAX_LEVELS = 12  # of a hierarchy
MAX_LABEL_LENGTH = 1_000
MAX_EXPERIMENTS = 1_000
MAX_SLICE_VALUES = 1_000
MAX_SEARCHED_COLUMNS = 500
MAX_PERIODS = 1_000
MAX_CONFIG_BYTES = 1_000_000
MAX_CONFIG_VALUES = 1_000_000  # after aliases are expanded
MAX_CONFIG_DEPTH = 20
MAX_ROWS = 10**15  # counts stay exact in a float up to here
MAX_GROUPS_FROM_AN_ENGINE = 2_000_000
MAX_LINE_BYTES = 10_000_000  # of CSV, text and JSON Lines
MAX_COLUMNS = 200_000
MAX_BLANK_LINES = 2_000_000  # A spreadsheet may export all of its 1,048,576 rows.
MAX_EXPANSION = 1_000  # of a compressed file that is read whole, once it is past 100 MB
MAX_MATRIX_FILE_BYTES = 20_000_000

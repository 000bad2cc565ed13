"""The page frame, charts, wording and workbook that all reports share."""

"""From `Results` and a `Delivery` to tables, a report, a workbook and data files."""

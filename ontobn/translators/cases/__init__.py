"""Tables of cases: CSV, workbooks, Parquet, data frames and databases; and their mapping files."""

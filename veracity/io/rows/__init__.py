"""The one reader of rows: CSV, TSV, JSON, JSON Lines, Excel and Parquet. The content tells the format."""

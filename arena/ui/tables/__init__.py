"""The columns of the tables that the terminal, the pages and CSV files share."""

"""What stands above a table's rows: headings, a caption and a title."""

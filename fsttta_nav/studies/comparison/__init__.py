"""Methods by episode orders, and the report on them."""

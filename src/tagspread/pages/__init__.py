"""Pages of Altair charts, each a single HTML file that works offline."""

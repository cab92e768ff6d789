"""My report: what the pages note for it, the page that shows it, and the file to hand in."""

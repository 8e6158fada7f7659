"""One module for each page. Each has a `build(workspace)` that lays the page out."""

"""Reports of the latest results: HTML, JUnit, Markdown and CI annotations."""

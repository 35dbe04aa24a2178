"""Small projects whose tests state no link, with the right test for each criterion."""
